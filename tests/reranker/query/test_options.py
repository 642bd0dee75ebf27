import pytest

from genrefacet.indexer.core.errors import InputError
from genrefacet.reranker.query.options import SearchOptions, build_options


def test_strings_and_plain_values_give_the_same_options():
    strings = {"view": "Blend", "size": "5", "diversity": "0", "collapse": "no", "group-by": "Kind"}
    values = {"view": "blend", "size": 5, "diversity": 0, "collapse": False, "group_by": "kind"}
    wanted = SearchOptions(view="blend", size=5, diversity=0, collapse=False, group_by="kind")
    assert build_options(strings) == build_options(values) == wanted


def test_blanks_keep_the_defaults():
    defaults = build_options({"view": "flat", "genre": "news"})
    assert build_options({"view": "", "size": None, "genre": []}, defaults) == defaults


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"veiw": "flat"}, "Did you mean 'view'"),
        ({"cues": "cues.txt"}, "Unknown option 'cues'"),
        ({"view": "grid"}, "groups, blend, flat"),
        ({"size": 0}, "whole number"),
        ({"size": True}, "whole number"),
        ({"page": "9" * 5000}, "whole number"),
        ({"diversity": "nan"}, "from 0 to 1"),
        ({"explain": "perhaps"}, "true or false"),
        ({"group_by": "url"}, "a facet"),
        ({"intent": "gossip"}, "Unknown genre"),
    ],
)
def test_a_bad_option_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        build_options(given)
