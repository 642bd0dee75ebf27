"""Random sequences of commands, against a plain account of what the labels should be."""

from fnmatch import fnmatchcase
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.urls import page_id
from support.crawls import write_jsonl
from support.foreign import Application
from support.relabelling import Admin, model_file, word_model
from support.servers import ask

URLS = [f"https://{host}.example/{path}" for host in "ab" for path in ("x/1", "x/2", "y/1")]
PATTERNS = ["https://a.example/*", "https://a.example/x/*", "https://b.example/*/1", "*/1", "*e/x*"]
MODELS = [{"river": "news", "engine": "shop"}, {"river": "images", "engine": "news"}]
TOPICS = {"river": "environment", "engine": "autos"}

pages = st.sampled_from(URLS)
patterns = st.sampled_from(PATTERNS)
crawls = st.dictionaries(pages, st.sampled_from(list(TOPICS)), min_size=1)
labels = st.tuples(st.just("genre"), st.sampled_from(["faq", "blog", "news"])) | st.tuples(
    st.sampled_from(["topic", "kind"]), st.sampled_from(["jobs", "health"])
)


class Relabelling(RuleBasedStateMachine):
    def __init__(self, admin, folder):
        super().__init__()
        self.admin, self.folder = admin, folder
        self.words = {}  # of each indexed page
        self.genres = MODELS[0]
        self.changes = {}  # in force, by number: (source, URL or pattern, facet) to value or None

    @initialize(crawl=crawls)
    def first_index(self, crawl):
        models = [word_model("genre", **self.genres), word_model("topic", **TOPICS)]
        self.index_with(crawl, *(f"--model={model_file(self.folder, m)}" for m in models))

    @rule(crawl=crawls)
    def index(self, crawl):
        self.index_with(crawl)

    @precondition(lambda self: self.words)
    @rule(data=st.data())
    def delete(self, data):
        url = self.indexed_page(data)
        self.delete_page(url)
        del self.words[url]

    @precondition(lambda self: self.words)
    @rule(data=st.data(), label=labels)
    def set_one(self, data, label):
        url, (facet, value) = self.indexed_page(data), label
        self.change({("manual", url, facet): value}, "set", url, f"--label={facet}={value}")

    @rule(pattern=patterns, label=labels)
    def set_many(self, pattern, label):
        facet, value = label
        wishes = {("manual", url, facet): value for url in self.words if fnmatchcase(url, pattern)}
        self.change(wishes, "set", "--pattern", pattern, f"--label={facet}={value}", "--yes")

    @precondition(lambda self: self.subjects("manual"))
    @rule(data=st.data())
    def unset(self, data):
        url = data.draw(st.sampled_from(self.subjects("manual")))
        self.change({key: None for key in self.state() if key[1] == url}, "unset", url)

    @rule(pattern=patterns, label=labels)
    def add_rule(self, pattern, label):
        facet, value = label
        wishes = {("rule", pattern, facet): value}
        self.change(wishes, "rule", "add", pattern, f"--label={facet}={value}")

    @precondition(lambda self: self.subjects("rule"))
    @rule(data=st.data())
    def remove_rule(self, data):
        pattern = data.draw(st.sampled_from(self.subjects("rule")))
        wishes = {key: None for key in self.state() if key[1] == pattern}
        self.change(wishes, "rule", "remove", pattern)

    @precondition(lambda self: self.changes)
    @rule(data=st.data(), named=st.booleans())
    def undo(self, data, named):
        number = data.draw(st.sampled_from(list(self.changes))) if named else max(self.changes)
        self.admin.relabel("undo", *([number] if named else []))
        del self.changes[number]

    @rule(genres=st.sampled_from(MODELS))
    def predict(self, genres):
        file = model_file(self.folder, word_model("genre", **genres))
        self.admin.relabel("predict", "--model", file)
        self.genres = genres

    @invariant()
    def labels_are_as_they_should_be(self):
        assert self.admin.all_labels() == self.expected()

    def index_with(self, crawl, *options):
        records = [{"url": url, "text": f"{word} {word}"} for url, word in crawl.items()]
        file = write_jsonl(self.folder / "crawl.jsonl", records)
        summary = self.admin.json("index", file, "--workers=1", *options)
        assert summary["unchanged"] == len(crawl.items() & self.words.items())
        self.words |= crawl

    def delete_page(self, url):
        self.admin.run("delete", url, "--yes")

    def indexed_page(self, data):
        return data.draw(st.sampled_from(sorted(self.words)))

    def change(self, wishes, *arguments):
        before, state = self.expected(), self.state()
        outcome = self.admin.relabel(*arguments)
        if news := {key: value for key, value in wishes.items() if state.get(key) != value}:
            self.changes[outcome["change"]] = news
        assert outcome["changed"] == sum(before[url] != own for url, own in self.expected().items())

    def state(self):
        merged = {key: value for change in self.changes.values() for key, value in change.items()}
        return {key: value for key, value in merged.items() if value}

    def subjects(self, source):
        return sorted({subject for kind, subject, _ in self.state() if kind == source})

    def expected(self):
        def strength(key):
            source, subject, _ = key
            return source == "manual", len(subject.removeprefix("https://").replace("*", ""))

        expected = {
            url: {"genre": (self.genres[word], "model"), "topic": (TOPICS[word], "model")}
            for url, word in self.words.items()
        }
        state = self.state()
        for source, subject, facet in sorted(state, key=strength):
            for url in expected:
                if fnmatchcase(url, subject):
                    expected[url][facet] = (state[source, subject, facet], source)
        return expected


class RelabellingAnEnrichedIndex(Relabelling):
    """Their application writes and deletes the documents, and `enrich` follows it."""

    def index_with(self, crawl, *options):
        documents = {page_id(url): {"url": url, "text": word} for url, word in crawl.items()}
        Application(self.admin.location.index).put(documents)
        fields = "--fields=url=url,text=text"
        assert self.admin.json("enrich", fields, "--workers=1", *options)["indexed"] == len(crawl)
        self.words |= crawl

    def delete_page(self, url):
        ask("DELETE", f"{self.admin.location.index}/_doc/{page_id(url)}?refresh=true")


def run(machine, location, folder, sequences):
    fresh = (Location(f"{location.index}-{number}") for number in count())
    run_state_machine_as_test(
        lambda: machine(Admin(next(fresh)), folder),
        settings=settings(max_examples=sequences, stateful_step_count=20),
    )


def test_any_sequence(location, tmp_path):
    run(Relabelling, location, tmp_path, 3 if location.is_server else 6)


def test_any_sequence_on_an_enriched_index(server_location, tmp_path):
    run(RelabellingAnEnrichedIndex, server_location, tmp_path, 3)
