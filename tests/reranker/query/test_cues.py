import pytest

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.schemes import schemes
from genrefacet.reranker.query.cues import load_cues
from genrefacet.reranker.query.intent import find_intent
from support.documents import ANALYZER


def read(query, cues):
    intent = find_intent(query, load_cues(cues), ANALYZER)
    return intent and (intent.genre, intent.subject)


def test_every_genre_that_people_look_for_has_cues_in_both_languages():
    places = load_cues().by_place.items()
    covered = {(cue.genre, "".join(before + after).isascii()) for (before, after), cue in places}
    genres = schemes()["genre"].keys() - {"error"}
    assert covered >= {(genre, english) for genre in genres for english in (True, False)}


def test_a_cue_file_extends_and_overrides_the_built_in_cues(tmp_path):
    cues = tmp_path / "cues.txt"
    cues.write_text("# ours\n[图集]\n街拍，snaps\n[shop]\n* gallery\n[none]\nrace news\n", "gbk")
    assert read("黄山街拍", cues) == ("images", "黄山")
    assert read("snaps of cats", cues) == ("images", "cats")
    assert read("cat gallery", cues) == ("shop", "cat")
    assert read("race news", cues) is None
    assert read("cat photos", cues) == ("images", "cat")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("snaps", "line 1: A cue has no genre"),
        ("\n[imgs]", "line 2: Unknown genre"),
        ("[news]\n* a *", "line 2: .* several stars"),
        (None, "Cannot read the cue file"),
    ],
)
def test_a_bad_cue_file_is_refused_with_its_line(tmp_path, content, message):
    if content:
        (tmp_path / "cues.txt").write_text(content)
    with pytest.raises(InputError, match=message):
        load_cues(tmp_path / "cues.txt")
