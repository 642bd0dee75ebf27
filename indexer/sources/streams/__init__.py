"""Reading bytes in bounded memory, through compression and past damage."""
