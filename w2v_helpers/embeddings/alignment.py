"""Rotating one set of vectors onto another."""

from collections.abc import Iterable

from scipy.linalg import orthogonal_procrustes

from .vectors import WordVectors


def align(
    vectors: WordVectors, target: WordVectors, anchors: Iterable[str] | None = None
) -> WordVectors:
    """Rotate `vectors` to lie as close to `target` as they can (orthogonal Procrustes).

    Parameters
    ----------
    vectors : WordVectors
        The vectors to rotate. No cosine among them changes.
    target : WordVectors
        The vectors to match, with the same number of dimensions.
    anchors : iterable of str, optional
        The words whose unit vectors the rotation is fitted on. By default, every shared word.

    Returns
    -------
    WordVectors
        All of `vectors`, rotated.
    """
    dim, target_dim = vectors.matrix.shape[1], target.matrix.shape[1]
    if dim != target_dim:
        raise ValueError(f"Cannot align {dim} dimensions with {target_dim}. Use the same dim.")
    source = vectors.select((w for w in vectors if w in target) if anchors is None else anchors)
    if not len(source):
        raise ValueError("There are no shared words to align by. Use texts with words in common.")
    rotation, _ = orthogonal_procrustes(source.unit, target.select(source.words).unit)
    return WordVectors(vectors.words, vectors.matrix @ rotation)
