"""Lesson 08's ablation, repeated in gensim as a second implementation."""

import numpy as np

from .gensim_comparison import SEED_COUNT, Sentences, measure_gensim
from .peer import Peer

TUNED = {"sg": False, "alpha": 0.1, "epochs": 3}
# Each change, under the lesson's name for it.
CHANGES = {
    "defaults": {},
    "window = 1": {"window": 1},
    "window = 15": {"window": 15},
    "dim = 10": {"vector_size": 10},
    "negatives = 15": {"negative": 15},
    "subsample = 0": {"sample": 0},
    "subsample = 1e-05": {"sample": 1e-5},
}


def run_ablation(gensim: Peer, sentences: Sentences) -> dict[str, list[float]]:
    """Return the score of each seed, for each change."""
    gensim("set_sentences", sentences)
    return {
        name: np.round(
            [measure_gensim(gensim, seed=s, **TUNED, **change)[1] for s in range(SEED_COUNT)], 4
        ).tolist()
        for name, change in CHANGES.items()
    }
