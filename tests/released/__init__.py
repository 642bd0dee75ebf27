"""What releases have promised: their public names, and data that they wrote."""

from pathlib import Path

from support.paths import EXAMPLES

FOLDER = Path(__file__).parent
NAMES = FOLDER / "public-names.txt"
# Formats that may still change, and so have no fixture yet. `released.pin` removes the file.
UNRELEASED = FOLDER / "unreleased.txt"
STARTUP = EXAMPLES / "startup"
