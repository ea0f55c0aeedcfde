assert np.isclose(tape_loss, loss) and new_p[target] > p[target]
assert np.mean(losses[:200]) > np.mean(losses[-200:]) + 1 > 2.5, "the loss levels off above zero"
assert positions["digits"].max() < positions["the spy"][0] < positions["letters"].min()
assert run.losses[-1] < run.losses[0]
assert "spain" in neighbours[0] and "three" in neighbours[1]

digits_only = toy[:10] + [[token for token in line if token != "9"] for line in toy[10:]]
toy_vectors = w2v.train(digits_only, "cbow", dim=4, epochs=50, seed=SEED).vectors
assert all(token.isdigit() for token, _ in toy_vectors.neighbours("9", n=3)), "exercise 3.3"

E, U, b = (weight.numpy() for weight in sorted(CBOW(20_000, 2).weights, key=lambda w: -np.std(w)))
assert np.allclose([E.mean(), E.std(), U.std(), b.mean()], [1.0, 1.1, 0.088, 0.1], atol=0.02)
