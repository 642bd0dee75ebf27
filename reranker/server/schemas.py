"""The HTTP API's requests and answers, for its OpenAPI description.

`options.build_options` checks a request and `Results.to_json` writes the answer, as they do for
the command. Tests hold these models to both.
"""

from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from ...indexer.core.labels import Source
from ..query.options import DIVERSITY, Sort, View


class Options(BaseModel):
    view: View = Field("groups", description="Hits by group, one blended list, or by score.")
    size: int | None = Field(None, ge=1, description="Hits a group, or hits a page.")
    page: int = Field(1, ge=1, description="Which page of results.")
    sort: Sort = Field("relevance", description="`date` puts the newest first.")
    group_by: str = Field("genre", description="The facet whose labels make the groups.")
    diversity: float = Field(DIVERSITY, ge=0, le=1, description="0 blends by relevance alone.")
    intent: str = Field("auto", description="`auto` reads cue words; or `none`, or a genre.")
    collapse: bool = Field(True, description="Near-duplicates share one hit.")
    everywhere: bool = Field(False, description="Menus and footers match too.")
    explain: bool = Field(False, description="Say why each hit stands where it does.")
    genre: list[str] = Field([], description="Any of these genres.")
    topic: list[str] = Field([], description="Any of these topics.")
    site: list[str] = Field([], description="Any of these hosts, or ends of hosts.")
    lang: list[str] = Field([], description="Any of these languages, such as `zh`.")
    filter: list[str] = Field([], description="Such as `kind=course` or `text_link_ratio>=0.5`.")
    since: str | None = Field(None, description="Published on or after this day, month or year.")
    until: str | None = Field(None, description="Published on or before it.")


class SearchRequest(Options):
    q: str = Field(description="The query. An empty one matches every page.")


class RerankRequest(Options):
    query: str = Field(description="The query that found the hits.")
    hits: list[dict[str, Any]] | dict[str, Any] = Field(
        description="Any engine's hits, best first, or a whole Elasticsearch response."
    )
    fields: dict[str, str] | None = Field(
        None, description='Your names for our fields, such as `{"title": "headline"}`.'
    )


class Question(BaseModel):
    question: str
    answer: str


class RerankedHit(BaseModel):
    """The hit as it came, with any of these that it lacked."""

    model_config = ConfigDict(extra="allow")

    id: str
    url: str
    title: str
    snippet: str = Field(description="Plain text, never markup.")
    score: float
    genre: str | None
    topic: str | None
    duplicates: int = Field(description="How many other matches this one stands for.")
    explanation: list[str] = []


class Hit(RerankedHit):
    """Users' own facets and the input record's other fields stand beside these."""

    genre_confidence: float | None = None
    genre_source: Source | None = None
    topic_confidence: float | None = None
    topic_source: Source | None = None
    host: str
    lang: str
    published: str | None
    captured: str | None
    images: list[str]
    question: Question | None = Field(description="The page's question that matches best.")
    highlights: dict[str, list[tuple[int, int]]] = Field(
        description="For each text field, the start and end of each mark, in code points."
    )


AnyHit = TypeVar("AnyHit", bound=RerankedHit)


class Group(BaseModel, Generic[AnyHit]):
    """With `group_by`, that facet's name stands in place of `genre`."""

    model_config = ConfigDict(extra="allow")

    genre: str | None = None
    count: int = Field(description="Every match, before duplicates collapse.")
    hits: list[AnyHit]


class Results(BaseModel, Generic[AnyHit]):
    query: str
    total: int = Field(description="Every match, before duplicates collapse.")
    intent: str | None = Field(description="The genre that the query asks for.")
    relaxed: bool = Field(description="No page had all the words, so these have fewer.")
    page: int
    more: bool = Field(description="There is a next page.")
    facets: dict[str, dict[str, int]] = Field(description="Field to value to count.")
    groups: list[Group[AnyHit]] = Field([], description="In the `groups` view.")
    hits: list[AnyHit] = Field([], description="In the `blend` and `flat` views.")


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
