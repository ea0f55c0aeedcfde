assert (
    count_vectors.similarity("tea", "coffee") > 0.999
    and table[toy_vocab["tea"], toy_vocab["coffee"]] == 0
)
assert len(pairs) == 30 and len(from_package) == 5
assert np.allclose(included, formula, atol=0.01)
assert np.sum(keep_probabilities < 1) < 50, "only the very commonest words are thinned"
