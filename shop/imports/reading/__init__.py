"""From the bytes of a file to columns of text, and from a cell to its value."""
