import numpy as np
import pytest

import w2v_helpers as w2v


def encode_text(sentences):
    return w2v.Vocabulary.build_and_encode(sentences, min_count=1)


@pytest.mark.parametrize("window", [1, 3, 10**9])
def test_skip_gram_pairs_match_loops(random_text, window):
    vocab, encoded = encode_text(random_text)
    expected = [
        (vocab[centre], vocab[context])
        for sentence in random_text
        for i, centre in enumerate(sentence)
        for j, context in enumerate(sentence)
        if 0 < abs(i - j) <= window
    ]
    assert list(zip(*w2v.skip_gram_pairs(encoded, window))) == expected


@pytest.mark.parametrize("window", [1, 2, 5])
def test_cbow_pairs_match_loops(random_text, window):
    vocab, encoded = encode_text(random_text)
    width = 2 * window + 1
    spans = [s[i : i + width] for s in random_text for i in range(len(s) - width + 1)]
    contexts, centres = w2v.cbow_pairs(encoded, window)
    assert [vocab.decode(row) for row in contexts] == [s[:window] + s[window + 1 :] for s in spans]
    assert vocab.decode(centres) == [s[window] for s in spans]


@pytest.mark.parametrize("build_pairs", [w2v.skip_gram_pairs, w2v.cbow_pairs])
def test_invalid_input_raises(build_pairs):
    with pytest.raises(ValueError, match="window must be an integer >= 1, got 0"):
        build_pairs(encode_text([list("abcde")])[1], 0)
    with pytest.raises(ValueError, match="too short for any pair"):
        build_pairs(encode_text([["a"], ["b"]])[1], 2)
    with pytest.raises(TypeError, match="vocab.encode"):
        build_pairs([["a", "b"]], 2)
    long_sentence = w2v.Encoded(np.zeros(10**7, np.int32), np.array([0, 10**7]))
    with pytest.raises(MemoryError, match="The limit is .* GB"):
        build_pairs(long_sentence, 10**6)


def test_cbow_error_names_the_required_sentence_length():
    with pytest.raises(ValueError, match="needs 5 vocabulary words in one, and the longest has 4"):
        w2v.cbow_pairs(encode_text([list("abcd")])[1], 2)


@pytest.mark.parametrize("window", [1, 2, 5])
def test_window_weight_is_the_fraction_of_window_sizes_that_reach_a_distance(window):
    sizes = range(1, window + 1)
    expected = [np.mean([0 < distance <= size for size in sizes]) for distance in range(8)]
    assert w2v.pairs.window_weight(np.arange(8), window) == pytest.approx(expected)


@pytest.mark.parametrize("threshold", [1e-4, 1e-3, 0.05])
def test_keep_probability_follows_the_c_formula(threshold):
    counts = [9000, 900, 90, 9, 1]
    limit = threshold * sum(counts)
    expected = [min(((count / limit) ** 0.5 + 1) * limit / count, 1) for count in counts]
    assert w2v.keep_probability(counts, threshold) == pytest.approx(expected)


def test_threshold_defaults_to_0_001_and_must_not_be_negative():
    assert w2v.keep_probability([100] * 10) == pytest.approx([0.11] * 10)
    with pytest.raises(ValueError, match="threshold must be a finite number >= 0, got -1"):
        w2v.keep_probability([1], -1)


@pytest.mark.parametrize(
    ("counts", "threshold", "expected"),
    [
        ([1, 1], 0.125, [0.75, 0.75]),
        ([1, 1], 0.02, [0.24, 0.24]),
        ([99, 1], 0.0396, [0.24, 1]),
        ([1, 1], 0, [1, 1]),
    ],
)
def test_subsample_keeps_the_expected_fraction_of_each_word(counts, threshold, expected):
    _, encoded = encode_text([["a"] * 10_000, ["b"] * 10_000])
    subsampled = w2v.subsample(encoded, counts, threshold)
    assert subsampled.lengths / 10_000 == pytest.approx(expected, abs=0.02)
    assert np.array_equal(subsampled.ids, subsampled.get_sentence_ids())


def test_subsample_is_determined_by_its_seed(toy):
    vocab, encoded = encode_text(toy)
    first, repeat, other = (
        w2v.subsample(encoded, vocab.counts, seed=seed).ids.tolist() for seed in (1, 1, 2)
    )
    assert first == repeat != other
    assert np.array_equal(w2v.subsample(encoded, vocab.counts, 0).ids, encoded.ids)


@pytest.mark.peer
@pytest.mark.parametrize("threshold", [1e-3, 1e-2])
def test_subsampling_matches_gensim(corpus, gensim, threshold):
    sentences = corpus[:5000]
    vocab, encoded = encode_text(sentences)
    gensim("set_sentences", sentences)
    probabilities = gensim("get_keep_probabilities", min_count=1, sample=threshold)
    expected = np.array([probabilities[word] for word in vocab])
    assert w2v.keep_probability(vocab.counts, threshold) == pytest.approx(expected, abs=1e-6)
    kept_counts = np.bincount(w2v.subsample(encoded, vocab.counts, threshold).ids)
    assert kept_counts[:10] == pytest.approx((expected * vocab.counts)[:10], rel=0.12)
