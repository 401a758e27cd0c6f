"""Making, changing, sharing and deleting a child's record."""

from blinker import Signal

# Sent with a Child whose voice may no longer be used as a reference, before the change is committed.
child_leaving = Signal()
