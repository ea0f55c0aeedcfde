from itertools import permutations

import numpy as np
import pytest
from scipy.sparse import csr_array

import w2v_helpers as w2v

WORDS = list("abcdefghijkl")


@pytest.mark.parametrize("window", [1, 3, 10**9])
def test_cooccurrence_matches_loops(random_text, window):
    vocab, encoded = w2v.Vocabulary.build_and_encode(random_text, min_count=1)
    vocab_size = len(vocab) + 2  # the last two ids do not occur
    expected = np.zeros((vocab_size, vocab_size))
    for sentence in random_text:
        for (i, centre), (j, context) in permutations(enumerate(sentence), 2):
            expected[vocab[centre], vocab[context]] += abs(i - j) <= window
    assert np.array_equal(w2v.cooccurrence(encoded, vocab_size, window).toarray(), expected)


def test_ppmi_matches_worked_examples():
    table = csr_array(np.array([[3, 1, 0], [1, 3, 0], [0, 0, 0]]))
    assert w2v.ppmi(table).toarray() == pytest.approx(np.diag([np.log(1.5), np.log(1.5), 0]))
    skewed = csr_array(np.array([[16, 0], [0, 1]]))  # smoothed contexts: 8/9 and 1/9
    assert w2v.ppmi(skewed).diagonal() == pytest.approx(np.log([9 / 8, 9]))


@pytest.mark.parametrize("convert", [np.asarray, csr_array])
@pytest.mark.parametrize("power", [0, 0.5, 1])
def test_ppmi_matches_loops(power, convert):
    counts = np.random.default_rng(0).poisson(np.arange(1, 7), (6, 6)).astype(float)
    context_weights = counts.sum(axis=0) ** power
    expected = np.zeros_like(counts)
    for centre, context in np.argwhere(counts):
        probability = counts[centre, context] / counts[centre].sum()
        q = context_weights[context] / context_weights.sum()
        expected[centre, context] = max(0, np.log(probability / q))
    table = convert(counts.copy())
    assert w2v.ppmi(table, power=power).toarray() == pytest.approx(expected)
    assert np.array_equal(csr_array(table).toarray(), counts)


def test_svd_vectors_reproduce_a_low_rank_table():
    factor = np.random.default_rng(0).random((12, 3))
    vectors = w2v.svd_vectors(csr_array(factor @ factor.T), WORDS, dim=3)
    assert vectors.words == WORDS
    np.testing.assert_allclose(vectors.matrix @ vectors.matrix.T, factor @ factor.T, atol=1e-4)


@pytest.mark.parametrize("dim", [2, 5])
def test_svd_vectors_match_numpy_up_to_sign(dim):
    table = np.random.default_rng(0).random((12, 12))
    left, singular_values, _ = np.linalg.svd(table)
    expected = (left * np.sqrt(singular_values))[:, :dim]
    actual = w2v.svd_vectors(table, WORDS, dim=dim).matrix
    np.testing.assert_allclose(np.abs(actual), np.abs(expected), atol=1e-4)


def test_svd_vectors_are_determined_by_the_seed():
    table = np.eye(12)  # every direction is a singular vector, so the seed selects one
    first, repeat, other = (w2v.svd_vectors(table, WORDS, 1, seed).matrix for seed in (1, 1, 2))
    assert np.array_equal(first, repeat) and not np.allclose(first, other, atol=0.01)


@pytest.mark.parametrize(("dim", "message"), [(0, ">= 1, got 0"), (13, "12 words, got 13")])
def test_invalid_dim_raises_value_error(dim, message):
    with pytest.raises(ValueError, match=message):
        w2v.svd_vectors(np.eye(12), WORDS, dim)
