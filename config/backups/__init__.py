"""Backups: each is a folder that holds a whole shop."""
