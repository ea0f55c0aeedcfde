import shutil
import subprocess

import numpy as np
import pytest

import w2v_helpers as w2v
from benchmarks.peer import start_gensim


@pytest.fixture(scope="session")
def corpus():
    return w2v.load_state_of_the_union()


@pytest.fixture(scope="session")
def trained_run(corpus):
    return w2v.train(corpus, progress=False)


@pytest.fixture(scope="session")
def gensim():
    """Call a function of benchmarks/gensim_server.py by name. Only for tests marked `peer`."""
    with start_gensim() as call:
        yield call


@pytest.fixture
def toy():
    return w2v.load_toy_corpus()


@pytest.fixture
def random_vectors():
    def make_vectors(words, dim=8, seed=0):
        return w2v.WordVectors(words, np.random.default_rng(seed).normal(size=(len(words), dim)))

    return make_vectors


@pytest.fixture(params=range(20))
def random_text(request):
    """Seeded sentences of 0 to 11 words, with one that is long enough for any test's window."""
    rng = np.random.default_rng(request.param)
    lengths = rng.permutation([*rng.integers(0, 12, size=rng.integers(0, 12)), 12])
    return [[f"w{i}" for i in rng.zipf(1.5, length) % 15] for length in lengths]


@pytest.fixture(scope="module")
def checkout(pytestconfig, tmp_path_factory):
    """A copy of the tracked files, for the tests that build or install the course."""
    root, destination = pytestconfig.rootpath, tmp_path_factory.mktemp("checkout") / "my course"
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=root, text=True).split("\0")
    for name in names:
        if (root / name).is_file():
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(root / name, destination / name)
    yield destination
    shutil.rmtree(destination)  # it may hold an environment of over 1 GB


@pytest.fixture
def find_python(tmp_path):
    """Return the path of an installed Python that matches a version specifier, or skip."""
    from uv import find_uv_bin

    def find_or_skip(specifier):
        command = [find_uv_bin(), "python", "find", "--system", "--no-project", specifier]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        if result.returncode != 0:
            pytest.skip(f"No Python {specifier} is installed.")
        return result.stdout.strip()

    return find_or_skip
