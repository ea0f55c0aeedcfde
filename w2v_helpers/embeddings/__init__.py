"""Word vectors: queries, files, count-based vectors, evaluation and alignment."""

import lazy_loader

__getattr__, _, _ = lazy_loader.attach(__name__, ["evaluation"])
