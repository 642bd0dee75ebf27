"""cluster: the sections of a site."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import InputError
from ..core.location import Location
from ..core.selection import Filters
from ..core.tally import Tally
from ..site.sections.cluster_options import SECTION, ClusterMethod, ClusterOptions, Signal
from ..sources.read_options import ReadOptions
from .common_options import Json, Workers, option_group, with_location
from .crawl_options import with_read_options
from .output import counted, print_json, progress, tell
from .output_file import check_writable, replace_file
from .run_report import run_report

if TYPE_CHECKING:
    from ..relabel.transactions import ChangeOutcome
    from ..site.sections.site_map import SiteMap

app = typer.Typer()


def _options(
    method: Annotated[
        ClusterMethod,
        typer.Option(help="paper is Dykhanov and Guk's; links and text are its halves."),
    ] = ClusterMethod.DEFAULT,
    resolution: Annotated[
        float, typer.Option(help="Under 1 gives coarser sections and over 1 finer: try 0.5 or 2.")
    ] = 1.0,
    ignore: Annotated[
        list[Signal] | None, typer.Option(help="Do without this signal. Repeat for both.")
    ] = None,
) -> ClusterOptions:
    return ClusterOptions(method, resolution, frozenset(ignore or ()))


@app.command()
@with_location
@with_read_options
@option_group("options", _options)
def cluster(
    location: Location,
    reading: ReadOptions,
    options: ClusterOptions,
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Crawl files or folders; - is standard input."),
    ] = None,
    site: Annotated[
        list[str] | None,
        typer.Option(metavar="HOST", help="A host or its end. With no PATH, its indexed pages."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a site map, as one HTML page.")
    ] = None,
    save: Annotated[
        bool, typer.Option("--save", help="Store each page's section in the index, as a facet.")
    ] = False,
    truth: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Score against known sections: columns url, section."),
    ] = None,
    workers: Workers = None,
    json: Json = False,
) -> None:
    """Find the sections of a site, from its breadcrumbs, paths, links, templates and text.

    A crawl of several sites is clustered host by host.

    Examples:
        genrefacet cluster crawl.warc.gz --report site-map.html
        genrefacet cluster --site example.org --save
        genrefacet relabel set --filter section=News --genre news
    """
    from ..runs.cluster import crawled_pages, indexed_pages, save_sections
    from ..site.sections.html_report import render_site_maps
    from ..site.sections.scores import read_truth, scores_against
    from ..site.sections.site_map import map_sites
    from ..sources.inputs import read_paths
    from ..stores.factory import open_store
    from ..text.filters import build_filters
    from .cluster_tables import print_section_scores, print_sites

    filters = build_filters(site=site)
    if not paths and not filters.sites:
        raise InputError("Name a crawl to cluster, or an indexed site with --site example.org.")
    if report:
        check_writable(report, [*(paths or ()), *filter(None, [truth])])
    known = read_truth(truth) if truth else {}
    with ExitStack() as stack:
        run = stack.enter_context(run_report(None))
        store = stack.enter_context(open_store(location)) if save or not paths else None
        with progress("Reading") as shown:
            if store and not paths:
                pages = indexed_pages(store, filters.sites, shown)
            else:
                records = read_paths(paths or (), reading)
                pages = crawled_pages(records, filters.sites, run.tally, shown, workers=workers)
        if not pages:
            raise _nothing_found(paths, filters, run.tally)
        if truth and known.keys().isdisjoint(page.id for page in pages):
            raise InputError(
                f"No URL in {truth} is among the pages, such as {pages[0].url}. Check its URLs."
            )
        sites = map_sites(pages, options)
        scores = scores_against(known, sites)
        if report:
            replace_file(report, render_site_maps(sites).encode(errors="replace"))
        saved = _saved_note(save_sections(store, sites)) if store and save else None
        if json:
            clusters = [cluster for each in sites for cluster in each.clusters_json()]
            print_json({"clusters": clusters} | {key: s.to_json() for key, s in scores.items()})
        else:
            print_sites(sites)
            print_section_scores(scores)
        for note in filter(None, (report and f"Wrote the site map to {report}.", saved)):
            tell(note)
        run.finish(_headline(sites))


def _nothing_found(paths: Sequence[str] | None, filters: Filters, tally: Tally) -> InputError:
    pages = f"no page of {', '.join(filters.sites)}" if filters.sites else "no page"
    if not paths:
        return InputError(f"The index has {pages}. 'genrefacet stats' lists its sites.")
    reasons = [f" ({reason})" for reason, _ in tally.skip_reasons.most_common(1)]
    return InputError(
        f"There is {pages} to cluster in {', '.join(paths[:3])}: {tally.skipped:,} skipped"
        f"{''.join(reasons)}, {tally.failed:,} failed. 'genrefacet classify' shows what it holds."
    )


def _saved_note(outcome: "ChangeOutcome") -> str:
    note = f"Saved the facet '{SECTION}': {counted(outcome.changed, 'page')} changed"
    if outcome.waiting:
        note += f", {outcome.waiting:,} will have it once indexed"
    if outcome.number and not outcome.applied:
        note += "; the run that is writing to the index will apply it"
    return f"{note}. Try: genrefacet search WORDS --group-by {SECTION}"


def _headline(sites: Sequence["SiteMap"]) -> str:
    sections = counted(sum(len(site.sections) for site in sites), "section")
    pages = counted(sum(site.size for site in sites), "page")
    hosts = f" of {len(sites):,} hosts" if len(sites) > 1 else ""
    return f"Found {sections} in {pages}{hosts}."
