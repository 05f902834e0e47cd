from django.dispatch import Signal

# A web process is about to serve: receivers load what they keep in memory.
process_started = Signal()

# A command is about to let go of the database: receivers write what they keep in memory.
database_closing = Signal()
