"""News for the layers above. Each is sent inside the transaction that it reports."""

from django.dispatch import Signal

# With `user`, who has just shown that they read the mail to their address.
address_verified = Signal()

# With `user` and `household`: the owner of the address has reset the password of an account that
# was never verified, so whoever set that household up may have been someone else.
account_reclaimed = Signal()

# With `user`: whatever was begun under the old password must end.
password_changed = Signal()
# With `source` and `target`, both locked: move what belongs to one household to the other.
households_merging = Signal()

# With `household_id`, which is locked: delete what has been learned about it.
personalisation_stopped = Signal()
