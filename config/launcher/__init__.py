"""`larder up`: the whole shop from one command."""
