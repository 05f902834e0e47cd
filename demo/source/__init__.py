"""Turns 84.51°'s Complete Journey till data into the demo shop's import files (docs/demo.md)."""

from demo.source.files import write_files
from demo.source.samples import Sample

__all__ = ["Sample", "write_files"]
