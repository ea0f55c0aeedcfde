assert {"fuels", "solar", "renewable"} & dict(new.vectors.neighbours("energy", n=6)).keys()
assert {"patriotism", "probity", "virtue"} & dict(
    old.vectors.neighbours("intelligence", n=6)
).keys()
assert np.median(by_era) + 0.05 < np.median(by_chance) < 0.85

signs = np.sign(list(associations["shuffled text"].values()))  # [probes, runs]
assert np.sum(np.abs(signs.sum(axis=1)) == 3) >= 3, "runs share their text's luck"
assert false_positive_rates["each probe alone"] > 0.2
assert 0.02 < false_positive_rates["adjusted for nine"] < 0.085
assert observed[0] > 0 and p_values[0] <= 0.05, "child"
assert np.mean(p_values[2:] > 0.05) > 0.5, "most occupations do not pass"
assert np.mean(controls >= measure_closeness("indians")) < 0.02
