"""The files of a neural model, in a folder or on the model hub."""

from pathlib import Path
from typing import Any

import orjson

from ..core.errors import NeuralModelError

CONFIG = "config.json"


class ModelFiles:
    """Files are fetched one by one, since a repository holds its weights in many formats."""

    def __init__(self, name: str) -> None:
        self.name = name
        folder = Path(name).expanduser()
        self._folder = folder if folder.is_dir() else None
        if not self._folder and (name.startswith((".", "/", "~")) or folder.exists()):
            raise NeuralModelError(f"The model {name} is not a folder. Check the path.")
        self.config: dict[str, Any] = self.settings(CONFIG)
        if not self.config:
            raise self.lacks(CONFIG)

    def find(self, file: str) -> Path | None:
        if self._folder:
            return path if (path := self._folder / file).is_file() else None
        from huggingface_hub import try_to_load_from_cache

        try:
            # The cache also remembers what a model lacks, so a second load needs no network.
            cached = try_to_load_from_cache(self.name, file)
        except ValueError as error:
            raise self._unavailable(error) from error
        if cached is None:
            return self._download(file)
        return Path(cached) if isinstance(cached, str) else None

    def need(self, file: str) -> Path:
        if path := self.find(file):
            return path
        raise self.lacks(file)

    def settings(self, file: str) -> Any:
        """A JSON file's content, which is empty if there is no such file."""
        return orjson.loads(path.read_bytes()) if (path := self.find(file)) else {}

    def lacks(self, file: str) -> NeuralModelError:
        return NeuralModelError(
            f"The model {self.name} has no {file}. Name one that sentence-transformers has saved."
        )

    def _download(self, file: str) -> Path | None:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

        try:
            return Path(hf_hub_download(self.name, file))
        except LocalEntryNotFoundError as error:
            raise self._unavailable(error) from error
        except EntryNotFoundError:
            return None
        except Exception as error:  # the hub's errors and its HTTP client's share no other base
            raise self._unavailable(error) from error

    def _unavailable(self, error: Exception) -> NeuralModelError:
        status = getattr(getattr(error.__cause__ or error, "response", None), "status_code", None)
        status = status or getattr(getattr(error, "response", None), "status_code", None)
        if isinstance(error, ValueError) or status in (401, 403, 404):
            cause = "it is no folder, and the model hub offers no model of that name"
        else:
            cause = getattr(error, "strerror", None) or "the model hub cannot be reached"
        return NeuralModelError(
            f"Cannot get the model {self.name}: {cause}. "
            "Check the name and the network, or give a folder that holds the model."
        )
