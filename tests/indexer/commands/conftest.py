import pytest

from support.cli import run
from support.labelled import STARTUP


@pytest.fixture(scope="package")
def kind_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "kind.model"
    rules = f"rules={STARTUP / 'startup.rules'}"
    options = "--facet", "kind", "--method", "jfc", "--param", rules
    run("train", STARTUP / "labels.tsv", STARTUP / "pages", *options, "--out", path, "--workers", 2)
    return path
