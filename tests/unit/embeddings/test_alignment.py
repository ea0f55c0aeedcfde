import numpy as np
import pytest
from scipy.stats import ortho_group

import w2v_helpers as w2v

WORDS = [f"w{i}" for i in range(40)]


def test_align_inverts_a_rotation(random_vectors):
    target = random_vectors(WORDS)
    rotated = target.matrix @ ortho_group.rvs(8, random_state=0)
    source = w2v.WordVectors([*WORDS[:0:-1], "extra"], rotated[::-1])
    aligned = w2v.align(source, target)
    assert aligned.words == source.words
    np.testing.assert_allclose(aligned.matrix[::-1], target.matrix, atol=1e-5)


@pytest.mark.parametrize("rows", [slice(0, 20), slice(20, 40)])
def test_rotation_is_fitted_on_the_anchors_only(random_vectors, rows):
    target = random_vectors(WORDS)
    # Each half has its own rotation, so no fit on all the words matches either half.
    halves = target.matrix.reshape(2, 20, 8) @ ortho_group.rvs(8, size=2, random_state=0)
    source = w2v.WordVectors(WORDS, halves.reshape(40, 8))
    aligned = w2v.align(source, target, anchors=iter(WORDS[rows]))
    np.testing.assert_allclose(aligned.matrix[rows], target.matrix[rows], atol=1e-5)
    np.testing.assert_allclose(
        aligned.unit @ aligned.unit.T, source.unit @ source.unit.T, atol=1e-5
    )


def test_rotation_does_not_depend_on_vector_lengths(random_vectors):
    source, target = random_vectors(WORDS, seed=1), random_vectors(WORDS, seed=2)
    scale = np.arange(1, 41)[:, None]
    scaled = [w2v.WordVectors(WORDS, scale * vectors.matrix) for vectors in (source, target)]
    np.testing.assert_allclose(w2v.align(*scaled).unit, w2v.align(source, target).unit, atol=1e-4)


def test_incompatible_vectors_raise(random_vectors):
    target = random_vectors(WORDS)
    with pytest.raises(ValueError, match="no shared words"):
        w2v.align(random_vectors(["other"]), target)
    with pytest.raises(ValueError, match="same dim"):
        w2v.align(random_vectors(["w1"], dim=3), target)
    with pytest.raises(KeyError, match="'other' is not in the vocabulary"):
        w2v.align(random_vectors(["w1", "other"]), target, anchors=["other"])
