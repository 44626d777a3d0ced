"""A report shows as a table in a notebook, and gives its figure."""

import io

from matplotlib.figure import Figure
from matplotlib.image import imread

import textfss
from tests.support import BUGS


def test_a_report_is_a_table_in_which_text_stays_text():
    page = (
        textfss.read(["<script>x</script> hit $1 & $2"], ["<b>"]).concordance("hit")._repr_html_()
    )
    assert "<script>" not in page
    assert "&lt;b&gt;" in page
    assert (page.count("<tr>"), page.count("<th "), page.count("<td ")) == (2, 5, 5)


def test_a_long_report_is_cut():
    report = textfss.read(BUGS).rank()
    page = report._repr_html_()
    assert page.count("<tr>") == 201
    assert f"of {len(report['rank']):,} rows" in page


def test_plot_without_a_path_gives_the_figure():
    report = textfss.reduce(BUGS, top=3)
    figure = report.plot()
    assert isinstance(figure, Figure)
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == report["word"]
    assert imread(io.BytesIO(figure._repr_png_())).ndim == 3
    assert isinstance(textfss.read(BUGS).lsi(2).plot(), Figure)
