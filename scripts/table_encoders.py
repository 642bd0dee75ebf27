"""What two pretrained sentence encoders make of single words. Their output is kept in .cache/."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
CACHE = Path(__file__).parents[1] / ".cache"
_BATCH = 256


def multilingual_vocabulary() -> dict[str, float]:
    """Its whole words in Latin and Cyrillic letters, with their log probabilities."""
    return {
        piece[1:]: log_probability
        for piece, log_probability in _vocabulary(MULTILINGUAL)
        if re.fullmatch("▁[A-Za-zÀ-žА-яё]{4,}", piece)
    }


def english_vocabulary() -> set[str]:
    return {piece for piece in _vocabulary(ENGLISH) if re.fullmatch("[a-z]{3,}", piece)}


def encode(encoder: str, spellings: Sequence[str]) -> np.ndarray:
    path = CACHE / f"{encoder.partition('/')[2]}.npz"
    known: dict[str, np.ndarray] = {}
    if path.exists():
        with np.load(path) as cached:
            known = dict(zip(cached["spellings"].tolist(), cached["vectors"], strict=True))
    if missing := sorted(set(spellings) - known.keys()):
        known |= _encoded(encoder, missing)
        CACHE.mkdir(exist_ok=True)
        np.savez(path, spellings=list(known), vectors=np.array(list(known.values())))
    return np.array([known[spelling] for spelling in spellings])


def _vocabulary(encoder: str) -> Any:
    from huggingface_hub import hf_hub_download

    tokenizer = json.loads(Path(hf_hub_download(encoder, "tokenizer.json")).read_bytes())
    return tokenizer["model"]["vocab"]


def _encoded(encoder: str, spellings: Sequence[str]) -> dict[str, np.ndarray]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(encoder)
    model = AutoModel.from_pretrained(encoder, dtype=torch.bfloat16)
    by_length = defaultdict(list)  # so that no batch needs padding
    for spelling in spellings:
        by_length[len(tokenizer.tokenize(spelling))].append(spelling)
    vectors = {}
    with torch.inference_mode():
        for alike in by_length.values():
            for batch in (alike[start : start + _BATCH] for start in range(0, len(alike), _BATCH)):
                states = model(**tokenizer(batch, return_tensors="pt")).last_hidden_state
                vectors.update(zip(batch, states.float().mean(dim=1).numpy(), strict=True))
    return vectors
