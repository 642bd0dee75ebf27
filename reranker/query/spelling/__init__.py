"""What a query meant, where it was mistyped, half typed or typed in pinyin.

No word list is kept. A loose look-up finds a few pages, and the spelling is read off them, so a
correction is always a word that a page has today.
"""
