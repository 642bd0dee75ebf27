import os

import pytest

from genrefacet.api import Index
from support.cli import refusal, run_json


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("settings")
    for name, pages in (("three", 3), ("one", 1)):
        with Index(folder / name, create=True) as index:
            index.add({"url": f"http://a.example/{n}", "text": f"Otter {n}"} for n in range(pages))
    return folder


def test_options_override_the_environment_which_overrides_the_file(folder):
    file = folder / "ok.toml"
    settings = "index = 'three'\r\n[search]\r\nview = 'flat'\r\nsize = 2\r\ncollapse = false\r\n"
    file.write_text(f"{settings}lang = ['en', 'und']\r\nsince = ''\r\n", encoding="utf-8-sig")
    results = run_json("search", "otter", "--config", file)
    assert (results["total"], len(results["hits"])) == (3, 2)
    variables = {"GENREFACET_CONFIG": str(file), "GENREFACET_INDEX": str(folder / "one")}
    assert run_json("search", "otter", env=os.environ | variables)["total"] == 1
    given = ("--index", folder / "three", "--size", 3)
    assert len(run_json("search", "otter", *given, env=os.environ | variables)["hits"]) == 3


def test_a_command_under_another_has_its_own_table(folder):
    file = folder / "nested.toml"
    file.write_text("[all]\nindex = 'one'\n[index]\nworkers = 1\n[relabel.set]\ngenre = 'faq'")
    assert run_json("relabel", "set", "http://a.example/0", "--config", file)["changed"] == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("[serve]\nprot = 1", "'prot' is no setting. Did you mean 'port'?"),
        ("[serv]\nport = 1", "'serv' is no table. Did you mean 'serve'?"),
        ("port = 1", "'port' is no shared setting."),
        ("[serve]\nport = 'eighty'", "'port' is not valid"),
        ("[serve]\ntitle = Search", "is not valid TOML"),
        (None, "No such file"),
    ],
)
def test_a_wrong_file_is_named_with_its_fault(tmp_path, settings, message):
    file = tmp_path / "bad.toml"
    if settings:
        file.write_text(settings)
    line = refusal("serve", "--config", file)
    assert str(file) in line
    assert message in line
