"""Placement of word labels beside points, without overlaps."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

_FONT_SIZE = 11  # one point below the axis labels, to fit more words
_MARKER_RADIUS = 3.0  # in pixels, about that of a map's markers
# As fractions of the axes. Labels pack tightly, and move far only to leave a dense cluster.
_LABEL_MARGIN = 0.002
_MIN_DISTANCE = 0.008
_MAX_DISTANCE = 0.3
_CANDIDATE_COUNT = 400  # positions tried per label: twice textalloc's default, for dense maps
# Leader lines are faint, so that they do not read as data.
_LEADER_COLOUR = "#AAAAAA"
_LEADER_WIDTH = 0.6


def draw_labels(
    ax: Axes, words: Sequence[str], points: np.ndarray, segments: np.ndarray | None = None
) -> None:
    """Label points with words, avoiding the points, the other labels and any line segments.

    Parameters
    ----------
    ax : Axes
        The axes, with their final limits.
    words : sequence of str
        The label of each point.
    points : ndarray of shape (n, 2)
        The points, in data coordinates.
    segments : ndarray of shape (m, 2, 2), optional
        The two end points of each segment to avoid.
    """
    import textalloc

    figure = ax.get_figure(root=True)
    if figure and figure.get_constrained_layout():
        figure.draw_without_rendering()  # placement is in pixels, so it needs the final layout
    x, y = points.T
    radii = np.full(len(words), _MARKER_RADIUS)
    obstacles: dict[str, Any] = {"x_scatter": x, "y_scatter": y, "scatter_sizes": radii}
    if segments is not None:
        obstacles |= {"x_lines": segments[..., 0], "y_lines": segments[..., 1]}
    textalloc.allocate(
        ax,
        x,
        y,
        [str(word) for word in words],
        **obstacles,
        textsize=_FONT_SIZE,
        margin=_LABEL_MARGIN,
        min_distance=_MIN_DISTANCE,
        max_distance=_MAX_DISTANCE,
        nbr_candidates=_CANDIDATE_COUNT,
        linecolor=_LEADER_COLOUR,
        linewidth=_LEADER_WIDTH,
        parse_math=False,
    )
