"""What releases have promised: their public names, and data that they wrote."""

from pathlib import Path

from support.paths import EXAMPLES

FOLDER = Path(__file__).parent
NAMES = FOLDER / "public-names.txt"
STARTUP = EXAMPLES / "startup"
