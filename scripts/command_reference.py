"""Write docs/commands.md from the commands' own help: python -m scripts.command_reference"""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from genrefacet.cli import assemble

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
SHARED_PANELS = ("Index", "Filters", "Settings")
OPENING = """# Command reference

`genrefacet COMMAND --help` prints the same. `python -m scripts.command_reference` writes this page.

`PATH` is any [input](inputs.md), and `PAGE` is a page's URL or id. With `--json`, standard output
holds JSON alone; progress and warnings go to standard error. The
[exit statuses](inputs.md#exit-statuses) are the same for every command.
`genrefacet --version` prints the version, and
`genrefacet --install-completion` sets up your shell (`--show-completion` prints the script).
"""


def commands(group: Any = None, path: str = "") -> Iterator[tuple[str, Any]]:
    """Every command that can be run, with its whole name, such as `relabel rule add`."""
    for name, command in (group or get_command(assemble())).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path}{name} ")
        else:
            yield f"{path}{name}", command


def options(command: Any) -> list[Any]:
    return [each for each in command.params if each.param_type_name == "option"]


def row(option: Any) -> str:
    flags = ", ".join([*option.opts, *option.secondary_opts])
    choices = "|".join(map(str, getattr(option.type, "choices", ())))
    value = "" if option.is_flag else f" {option.metavar or choices or option.name.upper()}"
    notes = [option.help or ""]
    if isinstance(option.show_default, str):
        notes.append(f"Default: {option.show_default}.")
    elif option.default and not option.is_flag:
        notes.append(f"Default: `{option.default}`.")
    if option.envvar:
        notes.append(f"Or set `{option.envvar}`.")
    cells = (f"`{flags}{value}`", " ".join(notes).replace("<", "&lt;").replace("*", r"\*"))
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def table(rows: list[str]) -> list[str]:
    return ["\n".join(["| option | |", "|---|---|", *rows])] if rows else []


def section(name: str, command: Any, shared: dict[str, list[str]]) -> list[str]:
    arguments = [each for each in command.params if each not in options(command)]
    usage = " ".join([name, *(each.metavar or each.name.upper() for each in arguments)])
    prose, *examples = re.split(r"\nExamples?:\n", inspect.cleandoc(command.help))
    parts = [f"## {name}", f"`genrefacet {usage}`", prose.strip()]
    parts += [f"```\n{inspect.cleandoc(chr(10) + example)}\n```" for example in examples]
    rows = [row(option) for option in options(command)]
    used = [panel for panel, theirs in shared.items() if set(theirs) <= set(rows)]
    parts += table([each for each in rows if not any(each in shared[panel] for panel in used)])
    if used:
        links = ", ".join(f"[{panel.lower()}](#options-{panel.lower()})" for panel in used)
        parts.append(f"Shared options: {links}.")
    return parts


def reference() -> str:
    shared: dict[str, list[str]] = {}
    for _, command in commands():
        for panel in SHARED_PANELS:
            if rows := [row(each) for each in options(command) if each.rich_help_panel == panel]:
                shared.setdefault(panel, rows)
    parts = [OPENING.strip(), " · ".join(f"[{n}](#{n.replace(' ', '-')})" for n, _ in commands())]
    for name, command in commands():
        parts += section(name, command, shared)
    for panel, rows in shared.items():
        parts += [f"## Options: {panel.lower()}", *table(rows)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
