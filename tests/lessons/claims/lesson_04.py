assert np.allclose(
    [p[vocab[word]] for word in ("grow", "red", "green")], [0.5, 0.375, 0.125], atol=0.02
)
assert "four" in columns["three, in E"][:3] and "years" not in columns["three, in E"]
assert "years" in columns["three, in U"]
assert np.median(own_cosines) < 0.6, "a word's two vectors differ"
cbow_share, skip_gram_share, slow_share = (np.mean(values[:3]) for values in shares.values())
assert skip_gram_share > cbow_share > slow_share, "the learning rate decides which is ahead"
assert shares["CBOW"][-1] - shares["CBOW"][0] > 3 * (skip_gram_share - cbow_share)
