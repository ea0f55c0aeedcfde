assert np.all(np.abs(np.log2(full_vocab.counts / zipf)[:3000]) < 1), "Zipf's line fits at first"
assert full_vocab.counts[-1] < zipf[-1] / 2, "and then the counts fall below it"
assert len(vocabs[5]) < len(full_vocab) / 2 and vocabs[5].counts.sum() / token_count > 0.98
assert cat @ truck > cat @ kitten and compute_cosine(cat, truck) < compute_cosine(cat, kitten)
