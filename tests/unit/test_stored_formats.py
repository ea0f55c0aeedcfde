"""Files that an earlier release wrote must still open."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest

import w2v_helpers as w2v

DIRECTORY = Path(__file__).parents[1] / "fixtures" / "format_1"
LOAD_MODELS_SCRIPT = """
import sys
from w2v_helpers import CBOW, SkipGram
import keras, numpy as np

directory = sys.argv[1]
expected = np.load(f"{directory}/expected.npz")
for name, model_class in ("cbow", CBOW), ("skip_gram", SkipGram):
    model = keras.saving.load_model(f"{directory}/{name}.keras")
    assert type(model) is model_class
    inputs, targets = expected[f"{name}_inputs"], expected[f"{name}_targets"]
    np.savez(f"{name}_optimizer.npz", *[value.numpy() for value in model.optimizer.variables])
    logits = model(inputs)
    model.fit(inputs, targets, verbose=0)
    np.savez(
        f"{name}.npz",
        logits=logits,
        logits_after_fit=model(inputs),
        iterations_after_fit=model.optimizer.iterations.numpy(),
        config=model.get_config(),
    )
"""


@pytest.fixture(scope="module")
def expected():
    with np.load(DIRECTORY / "expected.npz") as arrays:
        return dict(arrays)


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    """The results of loading both models in a new process, which must write nothing to stderr."""
    directory = tmp_path_factory.mktemp("loaded_models")
    command = [sys.executable, "-c", LOAD_MODELS_SCRIPT, DIRECTORY]
    result = subprocess.run(command, cwd=directory, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return directory


@pytest.mark.parametrize("suffix", ["txt", "txt.gz", "txt.bz2", "bin", "bin.gz", "bin.xz"])
def test_vector_file_loads_exactly(expected, suffix):
    vectors = w2v.WordVectors.load(DIRECTORY / f"vectors.{suffix}")
    assert vectors.words == expected["words"].tolist()
    assert np.array_equal(vectors.matrix, expected["matrix"])


@pytest.mark.parametrize("name", ["cbow", "skip_gram"])
def test_model_keeps_its_logits_and_continues_to_fit(output_directory, expected, name):
    with np.load(output_directory / f"{name}.npz") as actual:
        np.testing.assert_allclose(actual["logits"], expected[f"{name}_logits"], atol=1e-6)
        assert not np.allclose(actual["logits_after_fit"], actual["logits"])
        assert actual["iterations_after_fit"] == expected[f"{name}_iterations"] + 1


@pytest.mark.parametrize("name", ["cbow", "skip_gram"])
def test_model_keeps_its_options(output_directory, toy, name):
    counts = w2v.Vocabulary.build(toy).counts.tolist()
    keys = "vocab_size", "dim", "loss", "negatives", "counts", "noise_power", "seed"
    expected = {
        "cbow": [19, 2, "nce", 5, None, 0.75, 0],
        "skip_gram": [19, 3, "negative_sampling", 7, counts, 0.5, 2],
    }
    with np.load(output_directory / f"{name}.npz", allow_pickle=True) as actual:
        assert [actual["config"].item()[key] for key in keys] == expected[name]


@pytest.mark.parametrize("name", ["cbow", "skip_gram"])
def test_model_keeps_its_optimizer_state(output_directory, name):
    with zipfile.ZipFile(DIRECTORY / f"{name}.keras") as archive:
        weights_file = io.BytesIO(archive.read("model.weights.h5"))
    with (
        h5py.File(weights_file) as weights,
        np.load(output_directory / f"{name}_optimizer.npz") as actual,
    ):
        stored = weights["optimizer/vars"]
        assert len(actual) == len(stored) == 8  # iterations, learning rate, two moments per weight
        for index, values in stored.items():
            assert np.array_equal(actual[f"arr_{index}"], values)
