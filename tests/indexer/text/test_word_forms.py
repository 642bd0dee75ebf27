from hypothesis import given, settings
from hypothesis import strategies as st

from genrefacet.indexer.text.word_forms import chunk_forms, forms_of


def test_forms_are_found_among_plain_words():
    text = "The (Wi-Fi) call,\ngetUserName, costs 1,000 in Köln。用e-mail，or not."
    forms = ["1000", "email", "get user name", "koeln", "wifi"]
    assert forms_of(text, "en") == forms


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("aabAB1 -'.,_&/\n\t’ö\u0301，。中（\xa0\xad!ß·", max_size=14))
def test_passing_over_plain_words_loses_no_form(text):
    """A language with a stemmer reads every word, and its stems are all that it adds."""
    every = {
        chunk: unstemmed
        for chunk, forms in chunk_forms(text, "de").items()
        if (unstemmed := tuple(form for form in forms if not form.words[0].startswith("~")))
    }
    assert chunk_forms(text, "en") == every
