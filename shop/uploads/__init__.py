"""Files that staff upload: kept privately, previewed, and imported by the worker."""
