"""The distribution that noise words are drawn from."""

import numpy as np

from ..validation import require_non_negative


def noise_distribution(counts: np.ndarray, power: float = 0.75) -> np.ndarray:
    """Compute the noise distribution q(w), proportional to ``counts ** power``.

    Parameters
    ----------
    counts : array of shape (V,)
        Each word's count, as in ``vocab.counts``.
    power : float, default=0.75
        1 gives the unigram distribution, and 0 the uniform one.

    Returns
    -------
    ndarray of shape (V,)
        Probabilities that sum to 1.

    Examples
    --------
    >>> w2v.noise_distribution([9, 1], power=0.5)
    array([0.75, 0.25])
    """
    require_non_negative(power=power)
    weights = (np.asarray(counts) / np.max(counts)) ** power
    return weights / weights.sum()


def draw_noise(q: np.ndarray, size: int, seed: int | np.random.Generator = 0) -> np.ndarray:
    """Draw noise words by systematic sampling, and shuffle them.

    Each id on its own follows `q`, and word w occurs ``size * q[w]`` times, rounded up or down.
    That is faster than independent draws, and has less variance.

    Parameters
    ----------
    q : array of shape (V,)
        The noise distribution.
    size : int
        The number of ids to draw.
    seed : int or numpy.random.Generator, default=0
        Fixes the rounding and the order. Pass a generator to get a new draw on each call.

    Returns
    -------
    ndarray of shape (size,)
        Word ids.
    """
    rng = np.random.default_rng(seed)
    cumulative = np.cumsum(q)
    cumulative_counts = np.floor(cumulative / cumulative[-1] * size + rng.random()).astype(np.int64)
    ids = np.repeat(np.arange(len(q), dtype=np.int32), np.diff(cumulative_counts, prepend=0))
    rng.shuffle(ids)
    return ids
