"""gensim and w2v.train in turn, on the same token lists: who reaches a given score first?"""

import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

import w2v_helpers as w2v

from .peer import Peer

type Sentences = list[list[str]]
type Result = dict[str, Any]  # trainer, architecture, epochs, alpha, seconds, score

SEED_COUNT = 3
ARCHITECTURES = ("skip_gram", "cbow")
GENSIM_DEFAULT_ALPHA, GENSIM_DEFAULT_EPOCHS = 0.025, 5
GENSIM_GRID = list(product(ARCHITECTURES, (GENSIM_DEFAULT_ALPHA, 0.05, 0.1), (2, 3, 5)))
OUR_GRID = list(product(ARCHITECTURES, (1, 2, 3, 5)))
TOLERANCE = 0.01  # about the spread of a score over seeds


def compute_mean_score(vectors: w2v.WordVectors) -> float:
    return float(np.mean([score.value for _, score in w2v.evaluate(vectors)]))


def measure_gensim(gensim: Peer, **settings: Any) -> tuple[float, float]:
    seconds = gensim("measure_seconds", "train", **settings)
    return seconds, compute_mean_score(w2v.WordVectors(*gensim("get_vectors")))


def _train_and_score(sentences: Sentences, settings: dict[str, Any]) -> tuple[float, float]:
    train = w2v.train  # imports TensorFlow, which is not timed
    start = time.perf_counter()
    run = train(sentences, progress=False, **settings)
    return time.perf_counter() - start, compute_mean_score(run.vectors)


def measure_ours(sentences: Sentences, **settings: Any) -> tuple[float, float]:
    """Train in a new process, so that every run pays for tracing and compilation."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        return executor.submit(_train_and_score, sentences, settings).result()


def run_grids(gensim: Peer, sentences: Sentences, seed_count: int) -> list[Result]:
    """Return each setting's median seconds and mean score over the seeds."""
    gensim("set_sentences", sentences)
    runs: dict[tuple, list[tuple[float, float]]] = {}
    for seed in range(seed_count):
        for architecture, alpha, epochs in GENSIM_GRID:
            settings = {"sg": architecture == "skip_gram", "alpha": alpha, "epochs": epochs}
            run = measure_gensim(gensim, seed=seed, **settings)
            runs.setdefault(("gensim", architecture, epochs, alpha), []).append(run)
        for architecture, epochs in OUR_GRID:
            run = measure_ours(sentences, architecture=architecture, epochs=epochs, seed=seed)
            runs.setdefault(("w2v.train", architecture, epochs, None), []).append(run)
    return [
        dict(zip(["trainer", "architecture", "epochs", "alpha"], key))
        | {
            "seconds": round(float(np.median([seconds for seconds, _ in values])), 2),
            "score": round(float(np.mean([score for _, score in values])), 4),
        }
        for key, values in runs.items()
    ]


def find_fastest(results: list[Result], trainer: str, target: float) -> Result | None:
    qualified = [r for r in results if r["trainer"] == trainer and r["score"] >= target]
    return min(qualified, key=lambda result: result["seconds"], default=None)


def list_comparisons(results: list[Result]) -> list[tuple[str, float, Result, Result | None]]:
    """Return rows of (name, target score, gensim's run, our fastest run that reaches it)."""
    peer_results = [result for result in results if result["trainer"] == "gensim"]
    target = max(result["score"] for result in peer_results) - TOLERANCE
    rows = [("tuned", target, find_fastest(results, "gensim", target))]
    for result in peer_results:
        if (result["alpha"], result["epochs"]) == (GENSIM_DEFAULT_ALPHA, GENSIM_DEFAULT_EPOCHS):
            rows.append(
                (f"defaults, {result['architecture']}", result["score"] - TOLERANCE, result)
            )
    return [(*row, find_fastest(results, "w2v.train", row[1])) for row in rows]


def describe_run(result: Result) -> str:
    alpha = f", alpha={result['alpha']}" if result["alpha"] else ""
    return f"{result['architecture']}, epochs={result['epochs']}{alpha}: {result['seconds']:.1f} s"


def print_report(results: list[Result]) -> None:
    print(f"{os.cpu_count()} cores")
    print(w2v.Table(list(results[0]), (result.values() for result in results)))
    for name, target, peer_run, our_run in list_comparisons(results):
        print(f"\ngensim {name}, target {target:.3f}\n  gensim     {describe_run(peer_run)}")
        if our_run:
            ratio = peer_run["seconds"] / our_run["seconds"]
            print(f"  w2v.train  {describe_run(our_run)}, {ratio:.1f} times as fast")
        else:
            print("  w2v.train  never reaches the target")


def draw_figure(results: list[Result], path: Path) -> None:
    w2v.plots.use_style()
    _, ax = plt.subplots()
    for trainer, marker in ("w2v.train", "o"), ("gensim", "s"):
        points = [(r["seconds"], r["score"]) for r in results if r["trainer"] == trainer]
        ax.plot(*zip(*points), marker, label=trainer)
    ax.axhline(list_comparisons(results)[0][1], color="grey", linewidth=1, label="target")
    ax.set(xlabel="seconds", ylabel="mean of the three tests", xlim=(0, None))
    ax.legend(frameon=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    plt.savefig(path)
    print(f"\nScore against seconds is drawn in {path}")
