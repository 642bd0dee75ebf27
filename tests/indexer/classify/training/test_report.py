from lxml import html

from genrefacet.indexer.classify.training.evaluation import score
from genrefacet.indexer.classify.training.report import ReportSection, render_report

TRUTH = ["a", "a", "a", "b", "b"]
SAID = ["a", "a", "b", "b", "c"]
CONFIDENCES = [1.0, 0.9, 0.55, 0.55, 0.3]


def report_of(truth, said, title="labels.tsv"):
    section = ReportSection("kind", "Predicted.", score(truth, said, CONFIDENCES))
    return html.fromstring(render_report(title, [section]))


def test_the_report_holds_the_matrix_and_the_curve_and_needs_nothing_else():
    report = report_of(TRUTH, SAID)
    rows = report.xpath("//table[@class='matrix']/tbody/tr")
    assert [[cell.text_content() for cell in row] for row in rows] == [
        ["a", "2", "1", ""],
        ["b", "", "1", "1"],
    ]
    assert len(report.xpath("//svg/circle")) == 3
    assert report.xpath("//@src | //@href") == ["data:,"]


def test_labels_in_the_report_stay_text():
    label = '"><script>alert(1)</script>'
    report = report_of([label, *TRUTH[1:]], SAID, title=label)
    assert not report.xpath("//script")
    assert label in report.xpath("//th/text()")
