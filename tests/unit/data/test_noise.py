import numpy as np
import pytest

import w2v_helpers as w2v

COUNTS = np.array([81, 16, 1])
Q = np.array([27, 8, 1]) / 36


def test_power_defaults_to_three_quarters():
    assert w2v.noise_distribution(COUNTS) == pytest.approx(Q)


@pytest.mark.parametrize(
    ("power", "weights"), [(0, [1, 1, 1]), (0.5, [9, 4, 1]), (1, [81, 16, 1]), (1000, [1, 0, 0])]
)
def test_distribution_is_proportional_to_counts_to_the_power(power, weights):
    expected = np.array(weights) / sum(weights)
    assert w2v.noise_distribution(COUNTS, power) == pytest.approx(expected)


@pytest.mark.parametrize("power", [-1, np.nan, np.inf, "1"])
def test_invalid_power_raises_value_error(power):
    with pytest.raises(ValueError, match="power must be a finite number >= 0"):
        w2v.noise_distribution(COUNTS, power)


@pytest.mark.parametrize("size", [50, 3600])
def test_each_count_is_within_one_of_its_expected_count(size):
    ids = w2v.draw_noise(Q, size)
    assert len(ids) == size
    assert np.bincount(ids) == pytest.approx(size * Q, abs=1)


def test_each_position_follows_the_distribution():
    first_ids = [w2v.draw_noise(Q, 2, seed)[0] for seed in range(3000)]
    assert np.bincount(first_ids) / 3000 == pytest.approx(Q, abs=0.025)


def test_seed_repeats_a_draw_and_generator_advances():
    assert np.array_equal(w2v.draw_noise(Q, 100, seed=1), w2v.draw_noise(Q, 100, seed=1))
    rng = np.random.default_rng(1)
    assert not np.array_equal(w2v.draw_noise(Q, 100, rng), w2v.draw_noise(Q, 100, rng))
