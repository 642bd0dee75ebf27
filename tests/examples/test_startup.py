import re
import shlex
import subprocess

import pytest

from support.cli import COMMAND
from support.labelled import STARTUP
from support.paths import EXAMPLES, ROOT


@pytest.mark.parametrize(
    "manual",
    [ROOT / "docs" / "own-facets.md", STARTUP / "README.md"],
    ids=["own-facets", "startup"],
)
def test_the_manuals_commands_run(manual, tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    blocks = re.findall(r"```sh\n(.*?)```", manual.read_text(), re.DOTALL)
    script = "\n".join([f'genrefacet() {{ {shlex.join(COMMAND)} "$@"; }}', *blocks])
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "startup/activity" in done.stdout
