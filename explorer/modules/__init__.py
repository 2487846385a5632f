"""Persistence modules: presentations, their kernels, the gudhi back end and the cache."""

from explorer.modules.axis_lines import axis_barcode
from explorer.modules.fibered import Fibered
from explorer.modules.intervals import rectangles
from explorer.modules.module import Module
from explorer.modules.presentation import Presentation

__all__ = ["Fibered", "Module", "Presentation", "axis_barcode", "rectangles"]
