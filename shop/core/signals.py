from django.dispatch import Signal

# A web process is about to serve: receivers load what they keep in memory.
process_started = Signal()
