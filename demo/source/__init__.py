"""Turns 84.51°'s Complete Journey into the demo's import files (docs/reference/demo.md)."""

from demo.source.files import write_files
from demo.source.samples import Sample

__all__ = ["Sample", "write_files"]
