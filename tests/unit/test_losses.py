import numpy as np
import pytest

from w2v_helpers import losses
import tensorflow as tf

VOCAB_SIZE, NOISE_COUNT = 12, 6


def get_unit_counts(labels, sampled):
    return sampled, tf.ones_like(labels, tf.float32), tf.ones(NOISE_COUNT)


def compute_dense_softmax_loss(weights, biases, labels, hidden, *_, **__):
    logits = hidden @ tf.transpose(weights) + biases
    return tf.nn.softmax_cross_entropy_with_logits(tf.one_hot(labels[:, 0], VOCAB_SIZE), logits)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", ["softmax", *losses.SAMPLED_LOSSES])
def test_value_and_gradient_match_tensorflow(name, seed):
    rng = np.random.default_rng(seed)
    variables = hidden, weights, biases = [
        tf.Variable(rng.normal(size=shape), dtype=tf.float32)
        for shape in [(8, 4), (VOCAB_SIZE, 4), VOCAB_SIZE]
    ]
    targets = rng.integers(VOCAB_SIZE, size=8)
    # With an accidental hit. TensorFlow's sampled softmax assumes that no noise word repeats.
    other_ids = rng.choice(
        np.delete(np.arange(VOCAB_SIZE), targets[0]), NOISE_COUNT - 1, name != "sampled_softmax"
    )
    sampled = np.append(other_ids, targets[0])
    expected_counts = (NOISE_COUNT * rng.dirichlet(np.ones(VOCAB_SIZE))).astype(np.float32)
    noise = losses.Noise(sampled, expected_counts[targets], expected_counts[sampled])

    labels = targets[:, None]
    sampled_values = sampled, expected_counts[labels], expected_counts[sampled]
    reference_loss, sampled_values = {
        "softmax": (compute_dense_softmax_loss, None),
        "sampled_softmax": (tf.nn.sampled_softmax_loss, sampled_values),
        "nce": (tf.nn.nce_loss, sampled_values),
        "negative_sampling": (tf.nn.nce_loss, get_unit_counts(labels, sampled)),  # log 1 is 0
    }[name]
    with tf.GradientTape(persistent=True) as tape:
        noise_arguments = [] if name == "softmax" else [noise]
        actual = getattr(losses, name)(hidden, targets, weights, biases, *noise_arguments)
        expected = reference_loss(
            weights, biases, labels, hidden, NOISE_COUNT, VOCAB_SIZE, sampled_values=sampled_values
        )
    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)
    for pair in zip(tape.gradient(actual, variables), tape.gradient(expected, variables)):
        np.testing.assert_allclose(*map(tf.convert_to_tensor, pair), rtol=1e-4, atol=1e-5)


def test_sampled_softmax_excludes_every_repeat_of_the_target():
    noise = losses.Noise([0, 0, 1], [1.0], [1.0, 1.0, 1.0])
    loss = losses.sampled_softmax(tf.zeros((1, 2)), [0], tf.zeros((2, 2)), tf.zeros(2), noise)
    assert loss.numpy() == pytest.approx([np.log(2)])


def test_negative_sampling_needs_no_expected_counts():
    noise = losses.Noise([0, 1], None, None)
    loss = losses.negative_sampling(tf.zeros((1, 2)), [0], tf.zeros((2, 2)), tf.zeros(2), noise)
    assert loss.numpy() == pytest.approx([3 * np.log(2)])
