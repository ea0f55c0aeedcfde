"""Word vectors without training: count co-occurrences, weight them by PPMI, compress by SVD."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array, csr_array

from ..data.noise import noise_distribution
from ..data.pairs import get_max_distance
from ..data.vocabulary import Encoded
from ..validation import require_memory, require_positive_integer
from .vectors import WordVectors

_BYTES_PER_ENTRY = 24  # a value and its index, in the result and in one intermediate copy


def cooccurrence(encoded: Encoded, vocab_size: int, window: int = 2) -> csr_array:
    """Count how often each (centre, context) is among the skip-gram pairs.

    Parameters
    ----------
    encoded : Encoded
        The text, from ``vocab.encode(sentences)``.
    vocab_size : int
        The number of rows and columns, ``len(vocab)``.
    window : int, default=2
        The number of context tokens on each side. All count equally.

    Returns
    -------
    scipy.sparse.csr_array of shape (V, V)
        A symmetric table of counts.

    Examples
    --------
    >>> vocab, encoded = w2v.Vocabulary.build_and_encode([["a", "b", "a"]], min_count=1)
    >>> w2v.cooccurrence(encoded, len(vocab), window=1).toarray().tolist()
    [[0, 2], [2, 0]]
    """
    max_distance = get_max_distance(encoded, window)
    entry_count = min(2 * max_distance * len(encoded.ids), int(vocab_size) ** 2)
    fix = "Use a smaller window, or a higher min_count."
    require_memory(_BYTES_PER_ENTRY * entry_count, "This table", fix)
    ids, sentence_ids = encoded.ids, encoded.get_sentence_ids()
    right_counts = csr_array((vocab_size, vocab_size), dtype=np.int64)
    for distance in range(1, max_distance + 1):
        same_sentence_mask = sentence_ids[:-distance] == sentence_ids[distance:]
        rows, columns = ids[:-distance][same_sentence_mask], ids[distance:][same_sentence_mask]
        ones = np.ones(len(rows), np.int64)
        right_counts += csr_array((ones, (rows, columns)), right_counts.shape)
    return (right_counts + right_counts.T).tocsr()


def ppmi(table: csr_array, power: float = 0.75) -> csr_array:
    """Compute positive pointwise mutual information: max(0, log(p(context | centre) / q(context))).

    Parameters
    ----------
    table : sparse or dense array of shape (V, V)
        Co-occurrence counts, with a row for each centre.
    power : float, default=0.75
        q is proportional to the column sums raised to this power. 1 gives unsmoothed PPMI.

    Returns
    -------
    scipy.sparse.csr_array of shape (V, V)
        The PPMI of each pair.
    """
    entries = coo_array(table, dtype=np.float64, copy=True)
    entries.eliminate_zeros()
    centre_totals, q = entries.sum(axis=1), noise_distribution(entries.sum(axis=0), power)
    entries.data = np.maximum(np.log(entries.data / centre_totals[entries.row] / q[entries.col]), 0)
    entries.eliminate_zeros()
    return entries.tocsr()


def svd_vectors(
    table: csr_array, words: Sequence[str], dim: int = 100, seed: int = 0
) -> WordVectors:
    """Compress a table's rows by truncated singular value decomposition.

    Parameters
    ----------
    table : sparse or dense array of shape (V, V)
        Usually the result of `ppmi`.
    words : sequence of str
        The word of each row.
    dim : int, default=100
        The number of singular values to keep.
    seed : int, default=0
        Fixes the randomized solver.

    Returns
    -------
    WordVectors
        The left singular vectors, times the square roots of the singular values.
    """
    from sklearn.utils.extmath import randomized_svd

    require_positive_integer(dim=dim)
    if dim > min(table.shape):
        raise ValueError(f"dim must be <= the table's {min(table.shape)} words, got {dim}.")
    fix = "Lower dim, or raise min_count."
    require_memory(_BYTES_PER_ENTRY * table.shape[0] * int(dim), "This SVD", fix)
    left, singular_values, _ = randomized_svd(table.astype(np.float32), dim, random_state=seed)
    return WordVectors(words, left * np.sqrt(singular_values))
