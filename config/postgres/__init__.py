"""The embedded PostgreSQL: a private cluster in the data folder."""
