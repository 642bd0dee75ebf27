import os

import pytest
from typer import Exit
from typer.main import get_command

from genrefacet.api import Index
from genrefacet.cli import assemble
from genrefacet.indexer.core.location import DEFAULT_INDEX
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


def settings_of_serve(folder, text, *arguments):
    (file := folder / "serve.toml").write_text(text)
    root = get_command(assemble("serve"))
    context = root.make_context("genrefacet", ["serve"])
    arguments = ["--config", str(file), *arguments]
    return root.commands["serve"].make_context("serve", arguments, parent=context).params


def test_values_are_read_as_they_were_meant(folder):
    text = "password = 1.10\n[serve]\rno-thumbnails = true\r\nlogo = ''\nindex = ''"
    read = settings_of_serve(folder, text)
    assert (read["password"], read["thumbnails"], read["logo"]) == ("1.10", False, None)
    assert read["index"] == DEFAULT_INDEX


def test_a_cloud_id_from_anywhere_makes_the_index_a_name(folder, monkeypatch):
    assert settings_of_serve(folder, "index = 'pages'")["index"] == str(folder / "pages")
    assert settings_of_serve(folder, "index = 'pages'\ncloud-id = 'a:b'")["index"] == "pages"
    assert settings_of_serve(folder, "index = 'pages'", "--cloud-id=a:b")["index"] == "pages"
    monkeypatch.setenv("GENREFACET_CLOUD_ID", "a:b")
    assert settings_of_serve(folder, "index = 'pages'")["index"] == "pages"


def test_help_prints_no_secret_of_the_file(folder, capsys):
    with pytest.raises(Exit):
        settings_of_serve(folder, "password = 'hunter2'", "--help")
    printed = capsys.readouterr().out
    assert "--password" in printed
    assert "hunter2" not in printed


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("[serve]\nprot = 1", "'prot' is no setting. Did you mean 'port'?"),
        ("[serv]\nport = 1", "'serv' is no table. Did you mean 'serve'?"),
        ("port = 1", "'port' is no shared setting."),
        ("[serve]\nport = 'eighty'", "'port' is not valid"),
        ("[serve]\ntitle = Search", "is not valid TOML"),
        ("[serve]\nadmin-token = false", "'admin-token' is not true or false"),
        (None, "does not exist"),
    ],
)
def test_a_wrong_file_is_named_with_its_fault(tmp_path, settings, message):
    file = tmp_path / "bad.toml"
    if settings:
        file.write_text(settings)
    line = refusal("serve", "--config", file)
    assert str(file) in line
    assert message in line
