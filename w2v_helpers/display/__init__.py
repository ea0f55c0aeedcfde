"""Figures, tables and widgets."""

import lazy_loader

__getattr__, _, _ = lazy_loader.attach(__name__, ["diagrams", "maps", "plots", "widgets"])
