"""Content that a click or a script would show is read, and hidden menus and dialogs are not."""

import pytest

from support.modern_pages import HIDDEN, SAID, SHOWN, STREAMED
from support.pages import parse, searched


@pytest.mark.parametrize("kind", SHOWN)
def test_content_is_read_once_and_searched(kind):
    page = parse(SHOWN[kind])
    assert page.text.count(SAID) == 1
    assert "heron" in searched(page)
    assert "please" not in page.text.lower()


@pytest.mark.parametrize("kind", HIDDEN)
def test_the_rest_stays_out(kind):
    assert "heron" not in parse(HIDDEN[kind]).text


def test_streamed_segments_take_the_place_of_the_loading_message():
    assert parse(STREAMED).text.split("\n") == ["Home", "Weir", SAID, "End.", "© Trust"]


def test_a_segment_that_holds_its_own_placeholder_is_read_where_it_stands():
    assert parse(f'<div hidden id="S:0"><template id="B:0"></template>{SAID}</div>').text == SAID


def test_panels_within_panels_are_all_read():
    assert (
        parse('<div class="panel" hidden><p>A line of a panel, and no label.</p>' * 150).text.count(
            "\n"
        )
        == 149
    )


def test_a_tab_is_read_however_little_it_says():
    assert parse(f'<p>{SAID}<div class="tab-pane" hidden>Grey</div>').text.endswith("\nGrey")
