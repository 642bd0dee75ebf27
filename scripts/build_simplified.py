"""Write the table of traditional characters and their simplified forms, from OpenCC.

    pip install opencc && python -m scripts.build_simplified

It is shipped, not made at run time, so that queries fold as an index's pages did whichever
OpenCC is installed, and start-up stays short. If it changes, raise ANALYSIS_VERSION.
"""

import textwrap
import unicodedata

from opencc import OpenCC

from genrefacet.indexer.text.folding import SIMPLIFIED_PAIRS

HEADER = "# Each traditional character, then its simplified form. From OpenCC's t2s (Apache-2.0)."


def main() -> None:
    characters = [chr(point) for point in (*range(0x3400, 0xA000), *range(0xF900, 0xFB00))]
    lines = OpenCC("t2s").convert(unicodedata.normalize("NFC", "\n".join(characters))).split("\n")
    pairs = [old + new[0] for old, new in zip(characters, lines, strict=True) if old != new[0]]
    SIMPLIFIED_PAIRS.write_text(f"{HEADER}\n{textwrap.fill(' '.join(pairs), 60)}\n", "utf-8")


if __name__ == "__main__":
    main()
