"""The two kinds of model: one gives a text a vector, and one judges a query and a text together."""

import time
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import tokenizers

from ..core.errors import NeuralModelError
from .model_files import ModelFiles
from .networks import Tokens, load_network, run_all
from .vectors import as_bytes

_MOST_TOKENS = 256  # a passage has about half as many
_SPECIAL_POSITIONS = 2
_PLAIN_MODULES = ("Transformer", "Pooling", "Normalize")
_LETTERS_A_PIECE = 3.5


class TextTokenizer:
    def __init__(self, files: ModelFiles, longest: int | None = None) -> None:
        positions = files.config.get("max_position_embeddings", 512) - _SPECIAL_POSITIONS
        longest = min(longest or _MOST_TOKENS, _MOST_TOKENS, positions)
        loaded: Any = tokenizers.Tokenizer.from_file(str(files.need("tokenizer.json")))
        if hasattr(loaded, "compile"):
            loaded.padding, loaded.truncation = None, tokenizers.Truncation(longest)
            loaded = loaded.compile()
        else:  # before 1.0, which those who also use `transformers` are held to
            loaded.no_padding()
            loaded.enable_truncation(longest)
        self._loaded = loaded

    def __call__(self, *texts: str) -> Tokens:
        """Of one text, or of a pair."""
        texts = tuple(text.encode(errors="replace").decode() for text in texts)
        if isinstance(self._loaded, tokenizers.Tokenizer):
            encoded = self._loaded.encode(*texts)  # pyright: ignore[reportAttributeAccessIssue]
        else:
            encoded = self._loaded.encode(texts if texts[1:] else texts[0])
        return Tokens(encoded.ids, encoded.type_ids)


class NeuralEncoder:
    def __init__(self, name: str) -> None:
        files = ModelFiles(name)
        self.name = name
        if _is_classifier(files):
            raise NeuralModelError(
                f"{name} is a cross-encoder, which makes no vectors. Give it to --cross-encoder."
            )
        modules = {one["type"].rpartition(".")[2]: one for one in files.settings("modules.json")}
        if others := modules.keys() - _PLAIN_MODULES:
            raise NeuralModelError(
                f"Cannot run the model {name}, which has a {min(others)} module. Name another."
            )
        pooling = files.settings("1_Pooling/config.json") if "Pooling" in modules else {}
        self._first_token = pooling.get("pooling_mode_cls_token") or (
            pooling.get("pooling_mode") == "cls"
        )
        prompts = files.settings("config_sentence_transformers.json").get("prompts") or {}
        self._query_prompt = prompts.get("query") or ""
        self._passage_prompt = prompts.get("document") or prompts.get("passage") or ""
        longest = files.settings("sentence_bert_config.json").get("max_seq_length")
        self._tokenize = TextTokenizer(files, longest)
        self._network = load_network(files)

    def query(self, text: str) -> bytes:
        return self._vectors([self._query_prompt + text], 1)[0]

    def passages(self, texts: Sequence[str], threads: int | None = None) -> list[bytes]:
        return self._vectors([self._passage_prompt + text for text in texts], threads)

    def knows(self, word: str) -> bool:
        """A tokenizer spells random letters out in pieces of one or two."""
        pieces = len(self._tokenize(word).ids) - _SPECIAL_POSITIONS
        return len(word) >= _LETTERS_A_PIECE * pieces

    def _vectors(self, texts: Sequence[str], threads: int | None) -> list[bytes]:
        distinct = sorted(set(texts), key=len)  # texts of like length need little padding
        tokens, network = list(map(self._tokenize, distinct)), self._network
        states = run_all(network.states, tokens, network.batch_size, threads)
        pooled = (rows[0] if self._first_token else rows.mean(axis=0) for rows in states)
        by_text = dict(zip(distinct, map(as_bytes, pooled), strict=True))
        return [by_text[text] for text in texts]


class CrossEncoder:
    def __init__(self, name: str) -> None:
        files = ModelFiles(name)
        self.name = name
        if not _is_classifier(files) or len(files.config.get("id2label", ())) > 2:
            raise NeuralModelError(
                f"{name} is not a cross-encoder that scores a query and a passage. Name another."
            )
        self._tokenize = TextTokenizer(files)
        self._network = load_network(files)

    def scores(
        self, query: str, passages: Sequence[str], seconds: float, threads: int | None = None
    ) -> list[float] | None:
        """The log-odds that each passage answers the query, or None if the time runs out."""
        deadline, network = time.monotonic() + seconds, self._network
        if passages and seconds <= 0:
            return None
        distinct, found = list(dict.fromkeys(passages)), {}
        pairs = [self._tokenize(query, passage) for passage in distinct]
        with closing(run_all(network.logits, pairs, network.batch_size, threads)) as results:
            for passage, logits in zip(distinct, results, strict=True):
                if time.monotonic() > deadline:
                    return None
                found[passage] = float(logits[-1] - logits[:-1].sum())
        return [found[passage] for passage in passages]


def _is_classifier(files: ModelFiles) -> bool:
    kinds = files.config.get("architectures") or ()
    return any(kind.endswith("ForSequenceClassification") for kind in kinds)
