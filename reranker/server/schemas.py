"""The HTTP API's OpenAPI description, made from the search options and the result classes.

These models only describe. `build_options` checks a request and `Results.to_json` writes the
answer, as they do for the command.
"""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from ...indexer.core.labels import Source
from ...indexer.core.schemes import GENRE, TOPIC
from ..present.results import Group, Hit, Results, json_fields
from ..query.options import DATE_FILTERS, FILTER_NAMES, LIST_FILTERS, OPTION_FIELDS, OPTIONS
from ..query.suggestions import MOST_SUGGESTIONS, SUGGESTIONS

ModelFields = dict[str, Any]  # name to type and default, as `create_model` takes them

_SOMETIMES_ABSENT = ("explanation", "passages", "full_text", "top", "groups", "hits")
_OF_ANY_ENGINE = ("id", "url", "title", "snippet", "score", "duplicates", "explanation")
_OF_ANY_ENGINE += ("passages", "full_text")


def _option_fields() -> ModelFields:
    described: ModelFields = {}
    for name, option in OPTIONS.items():
        field = OPTION_FIELDS[name]
        default: Any = field.default
        details = Field(default, description=option.help, ge=option.least, le=option.most)
        described[name] = (field.type, details)
    for name, text in LIST_FILTERS.items():
        described[name] = (list[str], Field([], description=text))
    for name, text in DATE_FILTERS.items():
        described[name] = (str | None, Field(None, description=text))
    return described


def _result_fields(result_class: type, models: dict[Any, Any]) -> ModelFields:
    """`models` stand in for the types that hold other result classes."""
    return {
        name: (
            models.get(kind, kind),
            Field([], description=text) if name in _SOMETIMES_ABSENT else Field(description=text),
        )
        for name, (kind, text) in json_fields(result_class).items()
    }


def _open_model(name: str, description: str, described: ModelFields) -> Any:
    return create_model(
        name, __doc__=description, __config__=ConfigDict(extra="allow"), **described
    )


def _results_model(hit: Any) -> Any:
    models: dict[Any, Any] = {Sequence[Hit]: list[hit]}
    group = _open_model(
        f"Group_{hit.__name__}_",
        "With `group_by`, that facet's name stands in place of `genre`.",
        {
            GENRE: (str | None, None),
            "group_name": (str | None, Field(None, description="Only if an admin renamed it.")),
            **_result_fields(Group, models),
        },
    )
    models[Sequence[Group]] = list[group]
    return create_model(f"Results_{hit.__name__}_", **_result_fields(Results, models))


_hit = _result_fields(Hit, {})
_labels: ModelFields = dict.fromkeys((GENRE, TOPIC), (str | None, ...))
_label_details: ModelFields = {
    f"{facet}_{name}": (kind | None, None)
    for facet in _labels
    for name, kind in (("confidence", float), ("source", Source))
}
SearchAnswer = _results_model(
    _open_model(
        "Hit",
        "Users' own facets and the input record's other fields stand beside these.",
        _hit | _labels | _label_details,
    )
)
RerankAnswer = _results_model(
    _open_model(
        "RerankedHit",
        "The hit as it came, with any of these that it lacked.",
        {name: _hit[name] for name in _OF_ANY_ENGINE} | _labels,
    )
)
OptionParameters: Any = create_model("Options", **_option_fields())


class SearchParameters(OptionParameters):
    q: str = Field(description="The query. An empty one matches every page.")


SuggestParameters: Any = create_model(
    "SuggestParameters",
    q=(str, Field(description="What has been typed so far.")),
    size=(int, Field(SUGGESTIONS, description=f"How many, up to {MOST_SUGGESTIONS}.", ge=1)),
    **{name: field for name, field in _option_fields().items() if name in FILTER_NAMES},
)


class Suggestion(BaseModel):
    text: str = Field(description="A completed query, or a page's title. Plain text.")
    url: str | None = Field(description="The page's address, or null for a query.")
    link: str | None = Field(None, description="Its latest capture. Only with --link-template.")


class SuggestAnswer(BaseModel):
    suggestions: list[Suggestion] = Field(description="Queries first, then pages.")


class RerankRequest(OptionParameters):
    query: str = Field(description="The query that found the hits.")
    hits: list[dict[str, Any]] | dict[str, Any] = Field(
        description="Any engine's hits, best first, or a whole Elasticsearch response."
    )
    fields: dict[str, str] | None = Field(
        None, description='Your names for our fields, such as `{"title": "headline"}`.'
    )


class Health(BaseModel):
    status: str
    pages: int


class Refusal(BaseModel):
    error: str = Field(description="The cause and the remedy, in one line.")


def query_parameters(model: type[BaseModel]) -> dict[str, Any]:
    """The part of an operation's description that takes a model's fields from the URL."""
    schema = model.model_json_schema()
    required = schema.get("required", ())
    return {
        "parameters": [
            {"name": name, "in": "query", "required": name in required, "schema": field}
            | {"description": field["description"]}
            for name, field in schema["properties"].items()
        ]
    }


def json_body(model: type[BaseModel]) -> dict[str, Any]:
    content = {"application/json": {"schema": model.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}
