from benchmarks.sections import made_up_site
from benchmarks.synthetic_sites import SHAPES
from genrefacet.indexer.site.sections.cluster_options import ClusterOptions
from genrefacet.indexer.site.sections.html_report import render_site_maps
from genrefacet.indexer.site.sections.site_map import map_sites
from genrefacet.indexer.site.sections.site_pages import latest_pages
from support.browser import chromium
from support.documents import make_document

MARKUP = '"><img src=x><script>document.title=1</script>'


def test_the_map_draws_sections_and_links_and_keeps_crawled_text_as_text():
    pages, _ = made_up_site(SHAPES["lists, stray links"], 150)
    pages += latest_pages(
        make_document(url, MARKUP, keywords=(MARKUP,), breadcrumbs=("Home", f"{n % 2}<b>{MARKUP}"))
        for n in range(8)
        for url in (f"http://odd.example/{n}{MARKUP}", f"javascript:alert({n})")
    )
    sites = map_sites(pages, ClusterOptions())
    with chromium() as browser:
        tab, requests = browser.new_page(viewport={"width": 400, "height": 800}), []
        tab.on("request", lambda request: requests.append(request.url))
        tab.set_content(render_site_maps(sites))
        picture = tab.locator("svg").first
        assert picture.locator("text").count() == len(sites[0].sections)
        assert picture.locator("path").count() > 0
        assert tab.locator("article").count() == sum(len(site.sections) for site in sites)
        assert tab.locator("script, img, b, a[href^=javascript]").count() == 0
        assert MARKUP in tab.locator("article").last.inner_text()
        assert tab.evaluate("document.documentElement.scrollWidth") <= 400
        assert requests == []
