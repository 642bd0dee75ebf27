"""The code of the manual, so that tests can run it as it is written."""

import re

from .paths import ROOT


def code_blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
