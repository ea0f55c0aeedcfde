import warnings

import matplotlib.pyplot as plt
import numpy as np
import pytest

import w2v_helpers as w2v

plt.switch_backend("agg")


@pytest.fixture(autouse=True)
def isolate_figures():
    """Restore the global settings after each test. A warning fails it: a learner would see one."""
    with plt.rc_context(), np.printoptions(), warnings.catch_warnings(action="error"):
        yield
    plt.close("all")


@pytest.fixture
def course_style(isolate_figures):
    w2v.plots.use_style()


@pytest.fixture
def markup_words():
    """Words that mathtext, HTML or a legend would interpret."""
    return ["$x$", "<b>", r"$\notacommand$", "_under", r"\$"]


@pytest.fixture
def get_literal_texts():
    def get_texts():
        """Draw the current figure, and return the strings rendered without mathtext."""
        plt.gcf().draw_without_rendering()
        texts = [text for text in plt.gcf().findobj(plt.Text) if text.get_visible()]
        rendered = [text._preprocess_math(text.get_text()) for text in texts]
        return {string for string, is_math in rendered if not is_math}

    return get_texts


@pytest.fixture
def circle_vectors():
    """Twenty words on a quarter circle, in order. Their cosine falls with the index difference."""
    angles = np.linspace(0, np.pi / 2, 20)
    words = ["war", "france", *(f"w{index}" for index in range(2, 20))]
    return w2v.WordVectors(words, np.column_stack([np.cos(angles), np.sin(angles)]))
