"""The code that the word2vec lessons share. Import it as `w2v`.

The public names are listed in `__init__.pyi`. Each is imported on first use, because TensorFlow
and matplotlib take seconds to load.
"""

import os

import lazy_loader

# Together these keep TensorFlow's start-up messages out of the lessons.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
# At XLA's default level, 3, CBOW's training steps take a third longer.
os.environ.setdefault("XLA_FLAGS", "--xla_backend_optimization_level=2")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
