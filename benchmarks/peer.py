"""A client for gensim_server.py, for the benchmarks and the tests marked `peer`."""

import os
import pickle
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

type Peer = Callable[..., Any]


@contextmanager
def start_gensim() -> Iterator[Peer]:
    """Yield `call(name, *args, **keywords)`, which runs a function of gensim_server.py."""
    from uv import find_uv_bin

    script = Path(__file__).with_name("gensim_server.py")
    command = [find_uv_bin(), "run", "--quiet", "--no-build", "--script", script]
    # pyenv would follow .python-version and hide its Python 3.13 from uv.
    environment = os.environ | {"PYENV_VERSION": "3.13"}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as server:

        def call(name: str, /, *args: Any, **keywords: Any) -> Any:
            pickle.dump((name, args, keywords), server.stdin)
            server.stdin.flush()
            response = pickle.load(server.stdout)
            if isinstance(response, Exception):
                raise response
            return response

        yield call
