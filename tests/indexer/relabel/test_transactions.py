import pytest

from genrefacet.indexer.core.errors import FormatVersionError
from genrefacet.indexer.core.selection import Filters, Selection
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.relabel.changes import Change
from genrefacet.indexer.relabel.known_labels import KnownLabels
from genrefacet.indexer.relabel.labelled_writer import labelled_writer
from genrefacet.indexer.relabel.ledger import read_ledger
from genrefacet.indexer.relabel.proposals import undoing
from genrefacet.indexer.relabel.transactions import assign_facet, carry_out, correct, foresee
from genrefacet.indexer.stores.protocol import SearchRequest
from genrefacet.indexer.text.queries import parse_query
from support.documents import ANALYZER, make_document

FLOOD, FLU = "https://a.example/news/1", "https://a.example/news/2"
HELP, HOME = "https://a.example/help/1", "https://b.example/"


def test_the_next_search_shows_a_correction(admin, store):
    assert admin.relabel("set", FLOOD, page_id(HOME), "--genre", "问答")["changed"] == 2
    (matches,) = store.search([SearchRequest(parse_query("flood", ANALYZER), count=True)])
    assert matches.facets["genre"] == {"faq": 2}
    assert admin.labels()[FLOOD] == ("faq", "manual")
    assert admin.labels("topic")[FLOOD] == ("society", "model")


def test_a_correction_that_is_already_there_is_not_logged(local_admin):
    assert local_admin.relabel("set", FLOOD, "--genre", "news")["changed"] == 1
    again = local_admin.relabel("set", FLOOD, "--genre", "news")
    assert (again["changed"], again["change"]) == (0, None)


@pytest.mark.parametrize(
    ("choice", "urls"),
    [
        (["--query", "floods"], {FLOOD, HOME}),
        (["--query", "流感"], {FLU}),
        (["--query", "flood", "--site", "b.example"], {HOME}),
        (["--filter", "genre=news", "--lang", "en"], {FLOOD}),
        (["--pattern", "a.example/news/*"], {FLOOD, FLU}),
        (["--pattern", "*/1", "--filter", "genre=knowledge"], {HELP}),
        (["--query", "?!"], set()),
    ],
)
def test_bulk_change(admin, choice, urls):
    assert admin.relabel("set", *choice, "--genre", "faq", "--yes")["changed"] == len(urls)
    assert {url for url, (genre, _) in admin.labels().items() if genre == "faq"} == urls


def test_a_bulk_change_shows_itself_and_asks(local_admin):
    before = local_admin.labels()
    bulk = ("relabel", "set", "--site", "a.example", "--genre", "blog")
    for answer in ("", "n\n"):
        assert "--yes" in local_admin.refusal(*bulk, stdin=answer)
    shown = local_admin.run(*bulk, "--dry-run").stderr
    assert "3 pages would change" in shown
    assert f"{HELP}  genre: knowledge (model) → blog (manual)" in shown
    assert local_admin.labels() == before
    assert local_admin.relabel("history") == {"changes": []}
    assert "Changed 3 pages" in local_admin.run(*bulk, stdin="y\n").stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["set", FLOOD, "--genre", "nwes"], "Did you mean 'news'?"),
        (["set", "https://a.example/hlep/1", "--genre", "faq"], f"Did you mean '{HELP}'?"),
        (["set", FLOOD, "a.example/help/1", "--genre", "faq"], f"Did you mean '{HELP}'?"),
        (["set", page_id(HELP)[:-1], "--genre", "faq"], f"Did you mean '{page_id(HELP)}'?"),
        (["set", FLOOD, "--label", "genra=faq"], "Did you mean 'genre'?"),
        (["set", FLOOD, "--label", "title=x"], "cannot name a facet"),
        (["set", FLOOD, "--label", "kind"], "FACET=VALUE"),
        (["set", FLOOD, "--label", "kind="], "one line"),
        (["set", FLOOD, "--genre", "faq", "--label", "genre=news"], "one genre"),
        (["set", FLOOD], "No label"),
        (["set", "--genre", "faq"], "No pages"),
        (["set", FLOOD, "--site", "a.example", "--genre", "faq"], "not both"),
        (["set", "--query", " ", "--genre", "faq", "--yes"], "empty"),
        (["set", "--site", "", "--lang", "en", "--genre", "faq", "--yes"], "empty"),
        (["set", "--filter", "sektion=a", "--genre", "faq", "--yes"], "Unknown facet"),
        (["rule", "remove", "7"], "no rule '7'"),
        (["undo"], "nothing to undo"),
        (["undo", "3"], "no change 3"),
        (["retrain"], "5 or more"),
    ],
)
def test_refusals_change_nothing(local_admin, arguments, words):
    assert words in local_admin.refusal("relabel", *arguments)
    assert local_admin.relabel("history") == {"changes": []}


def test_a_users_facet_takes_new_labels_but_not_slips(local_admin):
    local_admin.relabel("set", FLOOD, "--label", "Kind=Course")
    local_admin.relabel("set", FLU, "--label", "kind=course")
    local_admin.relabel("set", HELP, "--label", "kind=staff")
    slip = ("set", HOME, "--label", "kind=Courses")
    assert "Did you mean 'Course'?" in local_admin.refusal("relabel", *slip)
    local_admin.relabel(*slip, "--new")
    kinds = {url: kind for url, (kind, _) in local_admin.labels("kind").items()}
    assert kinds == {FLOOD: "Course", FLU: "Course", HELP: "staff", HOME: "Courses"}


def test_removing_a_correction_or_rule_brings_back_what_lay_under_it(admin):
    admin.relabel("set", FLOOD, "--genre", "faq", "--topic", "health")
    assert admin.relabel("rule", "add", "a.example/news/*", "--genre", "blog")["changed"] == 1
    assert admin.labels()[FLOOD] == ("faq", "manual")
    admin.relabel("unset", FLOOD, "--facet", "genre")
    assert admin.labels()[FLOOD] == ("blog", "rule")
    assert admin.labels("topic")[FLOOD] == ("health", "manual")
    assert admin.relabel("rule", "remove", "1")["changed"] == 2
    assert admin.labels()[FLOOD] == ("news", "model")


def test_a_rule_that_corrections_cover_is_said_to_be_saved(local_admin):
    local_admin.relabel("set", FLOOD, FLU, "--genre", "faq")
    said = local_admin.run("relabel", "rule", "add", "a.example/news/*", "--genre", "blog").stderr
    assert said.startswith("Saved, though no page changes now. 'genrefacet relabel undo 2'")
    assert "keeps the label of a correction" in said


def test_the_longer_pattern_wins_and_then_the_newer(local_admin):
    for pattern, genre in [("a.example/news/*", "blog"), ("*/1", "faq"), ("a.example/*", "form")]:
        local_admin.relabel("rule", "add", pattern, "--genre", genre)
    local_admin.relabel("rule", "add", "*.example/help/1", "--genre", "links")
    local_admin.relabel("rule", "add", "a.example/h*lp/1", "--genre", "images")
    genres = {url: genre for url, (genre, _) in local_admin.labels().items()}
    assert genres == {FLOOD: "blog", FLU: "blog", HELP: "images", HOME: "shop"}
    assert [rule["id"] for rule in local_admin.relabel("rule", "list")["rules"]] == [5, 4, 1, 3, 2]


def test_undo_takes_a_bulk_change_whole_and_leaves_later_ones(admin):
    before = admin.labels()
    bulk = admin.relabel("set", "--site", "a.example", "--genre", "blog", "--yes")["change"]
    admin.relabel("set", FLOOD, "--genre", "faq")
    undone = admin.relabel("undo", bulk)
    assert undone["changed"] == 2
    assert admin.labels() == before | {FLOOD: ("faq", "manual")}
    assert "already undone" in admin.refusal("relabel", "undo", bulk)
    admin.relabel("undo")
    assert admin.labels() == before
    assert admin.relabel("undo", undone["change"])["changed"] == 3


def test_history_says_who_when_what_and_from_what(local_admin):
    local_admin.relabel("set", HELP, "--genre", "faq", "--who", "editor")
    local_admin.relabel("rule", "add", "b.example/*", "--topic", "jobs")
    local_admin.relabel("undo", "1")
    undoing, _, setting = local_admin.relabel("history")["changes"]
    assert undoing["what"] == "change 1"
    assert (setting["who"], setting["undone"], setting["when"][-1]) == ("editor", True, "Z")
    assert setting["edits"] == [{"url": HELP, "facet": "genre", "from": "knowledge", "to": "faq"}]
    assert [one["change"] for one in local_admin.relabel("history", HELP)["changes"]] == [3, 1]
    assert [one["change"] for one in local_admin.relabel("history", HOME)["changes"]] == [2]
    shown = local_admin.run("relabel", "history").stdout
    assert f"editor  set {HELP}: genre knowledge → faq  (undone)" in shown


def test_an_assigned_facet_lasts_and_lies_under_rules(admin, store):
    assign_facet(store, "section", {page_id(FLOOD): "Old", page_id(HELP): "Help"})
    assert assign_facet(store, "section", {page_id(FLOOD): "News"}).changed == 1
    with labelled_writer(store) as writer:
        writer.put([make_document(FLOOD, "Flood", "a new text")])
        writer.commit()
    assert admin.labels("section") == {FLOOD: ("News", "model"), HELP: ("Help", "model")}
    assert KnownLabels(store).facets == ["genre", "topic", "section"]
    assert KnownLabels(store).labels("section") == ["Help", "News"]
    admin.relabel("set", "--filter", "section=Help", "--genre", "faq", "--yes")
    assert admin.labels()[HELP] == ("faq", "manual")
    admin.relabel("rule", "add", "*/help/*", "--label", "section=Support")
    support = Selection(filters=Filters({"section": ("Support",)}))
    assert [card.url for card in store.scan_cards(support)] == [HELP]


def test_the_library_corrects_and_undoes(admin, store):
    outcome = correct(store, [FLOOD], {"genre": "faq"}, who="web")
    assert (outcome.changed, outcome.applied) == (1, True)
    ledger = read_ledger(store)
    undo = undoing(ledger, outcome.number, "editor")
    assert carry_out(store, undo, foresee(store, ledger, undo)).changed == 1
    assert admin.labels()[FLOOD] == ("news", "model")


def test_a_log_of_another_version_is_refused(store):
    store.log.append(Change("set").to_entry() | {"version": 99})
    with pytest.raises(FormatVersionError, match="version 99"):
        correct(store, [FLOOD], {"genre": "faq"})


@pytest.mark.parametrize(
    ("given", "meant"), [("a.example/news/", "a.example/news/*"), ("/news/*", "*/news/*")]
)
def test_a_pattern_that_matches_nothing_gets_a_hint_that_works(local_admin, given, meant):
    for command in (("set", "--yes", "--pattern"), ("rule", "add")):
        options = ("--genre=blog", "--dry-run")
        assert f"'{meant}'" in local_admin.run("relabel", *command, given, *options).stderr
        assert local_admin.relabel(*command, meant, *options)["changed"] == 2


def test_a_pattern_in_place_of_a_page_is_told_its_option(local_admin):
    assert "--pattern" in local_admin.refusal("relabel", "set", "a.example/*", "--genre=blog")


@pytest.mark.parametrize("choice", ["--site=a.example/news/", "--filter=site=a.example/news"])
def test_a_site_with_a_path_does_not_choose_the_whole_host(local_admin, choice):
    assert "has a path" in local_admin.refusal("relabel", "set", choice, "--genre=blog", "--yes")
