"""The manual's terminal transcripts and the docstrings' examples, run as they are written."""

import inspect
import re
import shlex
import shutil
from pathlib import Path
from textwrap import dedent

import pytest

from genrefacet import api
from genrefacet.integrations import langchain, scrapy
from support.cli import run
from support.manual import code_blocks
from support.paths import EXAMPLES, ROOT

PAGES = sorted(page.name for page in ROOT.glob("docs/*.md") if code_blocks(page.name, "console"))
# These implement a framework's interface, and the example of their class covers them.
HOOKS = {"from_crawler", "process_item", "close_spider", "compress_documents", "model_post_init"}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    (folder / "examples").symlink_to(EXAMPLES)
    run("index", "examples/crawl", cwd=folder)
    return folder


@pytest.fixture
def in_a_copy(indexed, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(indexed, tmp_path / "copy", symlinks=True))


@pytest.mark.usefixtures("in_a_copy")
@pytest.mark.parametrize("page", PAGES)
def test_commands_print_what_the_page_shows(page):
    """`$ cat FILE` gives a file its content, and … stands for any text."""
    transcript = "".join(code_blocks(page, "console"))
    for step in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]:
        line, _, shown = step.partition("\n")
        command, _, source = line.partition(" < ")
        program, *arguments = shlex.split(command)
        if program == "cat":
            Path(*arguments).write_text(shown, encoding="utf-8")
            continue
        done = run(*arguments, stdin=source and Path(source).read_text(encoding="utf-8"))
        printed = re.sub(r" +\n", "\n", done.stdout + done.stderr)
        pattern = ".*?".join(map(re.escape, re.split("…\n?", shown)))
        assert re.fullmatch(pattern, printed, re.DOTALL), f"{line}\n{printed}"


def public_callables():
    for module in (api, langchain, scrapy):
        for name in module.__all__:
            one = getattr(module, name)
            if one.__module__ == module.__name__:
                yield one
                members = vars(one).items() if inspect.isclass(one) else ()
                yield from (
                    member
                    for key, member in members
                    if inspect.isfunction(member) and key[0] != "_" and key not in HOOKS
                )


@pytest.mark.usefixtures("in_a_copy")
@pytest.mark.parametrize("documented", list(public_callables()), ids=lambda one: one.__qualname__)
def test_a_docstring_s_example_runs(documented):
    _, _, example = inspect.getdoc(documented).partition("Example:\n")
    assert example
    with api.Index() as index:
        index.add([{"url": "https://example.org/1", "title": "Bird flu", "text": "It is back."}])
        exec(dedent(example), vars(api) | vars(langchain) | {"index": index})
