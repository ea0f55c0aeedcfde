from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pytest

from w2v_helpers import plots

CHARTS = {
    "lines": partial(plots.lines, {"a": ([1, 2], [3, 4])}, xlabel="X", ylabel="Y"),
    "scatter": partial(plots.scatter, [1, 2], [3, 4], xlabel="X", ylabel="Y"),
    "bars": partial(plots.bars, {"a": 1}, xlabel="X"),
    "dots": partial(plots.dots, {"a": [1, 2]}, xlabel="X"),
    "histograms": partial(plots.histograms, {"a": [1, 2]}, xlabel="X", ylabel="Y"),
    "heatmap": partial(plots.heatmap, [[1]], ["a"], ["b"], xlabel="X", ylabel="Y"),
}


def get_strings(texts):
    return [text.get_text() for text in texts]


def get_legend_names():
    return get_strings(plt.gca().get_legend().get_texts())


def test_use_style_sets_the_palette_and_array_precision():
    plots.use_style()
    assert plt.plot([1, 2])[0].get_color() == "#0072B2"
    assert str(np.array([1 / 3])) == "[0.333]"


def test_panels_default_to_one_row_of_independent_axes():
    left, right = plots.panels(["a", "b"])
    assert (left.get_title(), right.get_title()) == ("a", "b")
    assert left.get_gridspec().get_geometry() == (1, 2)
    assert not left.get_shared_x_axes().joined(left, right)


def test_panels_wrap_at_columns_with_height_for_each_row():
    axes = plots.panels(["a", "b", "c"], columns=2, height=1.5)
    assert axes[0].get_gridspec().get_geometry() == (2, 2)
    assert plt.gcf().axes == axes
    assert plt.gcf().get_figheight() == 3


def test_shared_panels_have_the_same_limits():
    left, right = plots.panels(["a", "b"], share=True)
    left.set(xlim=(1, 2), ylim=(3, 4))
    assert right.axis() == (1, 2, 3, 4)


@pytest.mark.parametrize("name", CHARTS)
def test_chart_is_drawn_and_labelled_on_ax(name):
    _, ax = plt.subplots()
    CHARTS[name](ax=ax)
    assert ax.has_data() and len(plt.get_fignums()) == 1
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("X", "" if name in ("bars", "dots") else "Y")


@pytest.mark.parametrize("name", ["lines", "scatter"])
@pytest.mark.parametrize("log", ["", "x", "y", "xy"])
def test_log_selects_the_logarithmic_axes(name, log):
    CHARTS[name](log=log)
    assert (plt.gca().get_xscale() == "log") == ("x" in log)
    assert (plt.gca().get_yscale() == "log") == ("y" in log)


def test_invalid_log_raises_value_error():
    with pytest.raises(ValueError, match="log must be .* got True"):
        CHARTS["lines"](log=True)


def test_lines_plot_y_against_x_in_distinct_styles():
    plots.lines({"a": ([1, 2], [30, 40]), "b": ([5], [60])}, "x", "y")
    first, second = plt.gca().lines
    assert first.get_xydata().tolist() == [[1, 30], [2, 40]]
    assert second.get_xydata().tolist() == [[5, 60]]
    assert first.get_linestyle() != second.get_linestyle()
    assert get_legend_names() == ["a", "b"]


def test_single_long_line_has_no_markers_or_legend():
    plots.lines({"a": (range(21), range(21))}, "x", "y")
    assert plt.gca().lines[0].get_marker() == "None"
    assert plt.gca().get_legend() is None


def test_integer_x_values_get_integer_ticks():
    CHARTS["lines"]()
    assert (plt.gca().get_xticks() % 1 == 0).all()


def test_scatter_plots_y_against_x():
    CHARTS["scatter"]()
    assert plt.gca().collections[0].get_offsets().tolist() == [[1, 3], [2, 4]]
    assert not plt.gca().lines


@pytest.mark.parametrize("log", ["", "x", "y", "xy"])
def test_diagonal_is_the_identity_line_on_any_scale(log):
    plots.scatter([1, 100], [2, 50], "x", "y", diagonal=True, log=log)
    (line,) = plt.gca().lines
    to_data = line.get_transform() - plt.gca().transData
    x, y = to_data.transform(line.get_xydata()).T
    np.testing.assert_allclose(x, y, atol=1e-9)
    assert np.ptp(x) > 40
    assert get_legend_names() == ["equal"]


def test_bars_show_each_value_from_top_to_bottom():
    plots.bars({"a": 1234.56, "b": 2}, "x", digits=1)
    ax = plt.gca()
    assert [bar.get_width() for bar in ax.patches] == [1234.56, 2]
    assert get_strings(ax.texts) == ["1,234.6", "2.0"]
    assert get_strings(ax.get_yticklabels()) == ["a", "b"] and ax.yaxis_inverted()


@pytest.mark.parametrize(("log", "expected"), [(False, "linear"), (True, "log")])
def test_bars_log_sets_the_value_scale(log, expected):
    CHARTS["bars"](log=log)
    assert plt.gca().get_xscale() == expected


def test_dots_have_a_row_for_each_name():
    plots.dots({"a": [3, 4], "b": 5}, "x")
    ax = plt.gca()
    assert [line.get_xydata().tolist() for line in ax.lines] == [[[3, 0], [4, 0]], [[5, 1]]]
    assert get_strings(ax.get_yticklabels()) == ["a", "b"]
    assert not ax.patches


def test_dots_band_shades_an_interval():
    CHARTS["dots"](band=(2, 5))
    (band,) = plt.gca().patches
    assert (band.get_x(), band.get_width()) == (2, 3)


def test_histograms_count_each_sample_on_shared_bins():
    plots.histograms({"a": [0, 0, 0], "b": [10, 10]}, "x", "y")
    first, second = (outline.get_data() for outline in plt.gca().patches)
    assert (first.values[0], second.values[-1]) == (3, 2)
    assert first.edges[[0, -1]].tolist() == second.edges[[0, -1]].tolist() == [0, 10]
    assert get_legend_names() == ["a", "b"]


def test_histogram_marks_are_named_vertical_lines():
    plots.histograms({"": [0, 10]}, "x", "y", marks={"mean": 5})
    assert plt.gca().lines[0].get_xdata() == [5, 5]
    assert get_legend_names() == ["mean"]


def test_heatmap_labels_rows_columns_and_non_zero_cells():
    matrix = [[0, 1.26, 0], [9, 0, 0]]
    plots.heatmap(matrix, ["a", "b"], range(3), "x", "y", digits=1)
    ax = plt.gca()
    assert ax.images[0].get_array().tolist() == matrix
    cells = [(text.get_position(), text.get_text(), text.get_color()) for text in ax.texts]
    assert cells == [((1, 0), "1.3", "black"), ((0, 1), "9.0", "white")]
    assert get_strings(ax.get_yticklabels()) == ["a", "b"]
    assert get_strings(ax.get_xticklabels()) == ["0", "1", "2"]


MARKUP_CHARTS = {
    "panels": lambda words: plots.panels(words),
    "lines": lambda words: plots.lines(dict.fromkeys(words[2:], ([1], [1])), *words[:2]),
    "bars": lambda words: plots.bars(dict.fromkeys(words, 1), words[2]),
    "dots": lambda words: plots.dots(
        dict.fromkeys(words, 1), words[2], ax=plots.panels(["", ""], share=True)[1]
    ),
    "histograms": lambda words: plots.histograms(
        dict.fromkeys(words[:3], [1]), "x", "y", dict.fromkeys(words[3:], 1)
    ),
    "heatmap": lambda words: plots.heatmap(np.eye(5), words, words, "x", words[2]),
}


@pytest.mark.parametrize("name", MARKUP_CHARTS)
def test_names_are_drawn_literally(name, markup_words, get_literal_texts):
    MARKUP_CHARTS[name](markup_words)
    assert set(markup_words) <= get_literal_texts()


def test_course_style_keeps_names_literal_and_own_mathtext(course_style, get_literal_texts):
    (ax,) = plots.panels(["title"])
    plots.bars({"$name$": 1}, "x", ax=ax)
    ax.set(title="$x^2$", xlabel=r"$\alpha$")
    assert {text for text in get_literal_texts() if "$" in text} == {"$name$"}
