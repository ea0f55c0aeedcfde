assert np.allclose(grad_h, estimate_h) and np.allclose(grad_u, estimate_u)
assert np.isclose(losses[0], 6 * np.log(2)) and losses[-20:].mean() < 2.6
assert np.mean([score.value for _, score in results]) > 0.15
countries = set("britain spain germany russia italy belgium portugal netherlands prussia".split())
assert countries & set(neighbours["france"])
assert {"two", "four", "five", "six"} & set(neighbours["three"])

final_losses = {name: run_losses[-1] for name, (_, run_losses) in runs.items()}
assert final_losses["no noise words"] < np.log(2) < final_losses["no bug"] < 3
for name in "both matrices zero", "mean, not sum":
    assert np.isclose(final_losses[name], 6 * np.log(2), atol=0.001)
for name in "rate of 2", "adding the gradient":
    assert not final_losses[name] < 7  # large, or nan
assert mean_cosines["no noise words"] > 0.95 and mean_cosines["our full run"] < 0.6

# The package's pair builder is an independent answer, where no window is drawn.
arrays = tokens[:5000], sentence_ids[:5000]
boundaries = np.searchsorted(arrays[1], np.arange(arrays[1][-1] + 2))
expected = sorted(zip(*w2v.skip_gram_pairs(w2v.Encoded(arrays[0], boundaries), window=1)))
with np.errstate(divide="ignore"):  # words that this slice lacks
    assert sorted(map(tuple, build_pairs(*arrays, 1, 1.0, rng))) == expected
