# Timings are left to the benchmark: a busy computer must not fail the tests.
assert np.allclose(band, layout.compute_band()) and np.allclose(band.sum(axis=1), 6)
assert np.abs(slow[0]).max() > 0.1, "the gradients compared are not all zero"
assert all(np.allclose(a, b, atol=1e-4) for a, b in zip([*fast, from_package], [*slow, slow[0]]))
assert all(scores[1:].max() > max(scores[0], 0.23) for _, scores in live.values())

best_scores = [
    max(r["score"] for r in results if r["trainer"] == t) for t in ("w2v.train", "gensim")
]
assert np.ptp(best_scores) < 0.01 and 0.8 < quickest[1]["seconds"] / quickest[0]["seconds"] < 1.5
