"""What features may say or do about an account. Each signal is sent with the `Person`."""

from blinker import Signal

adopting = Signal("The rows of `guest` are about to become theirs. Their own stand in a clash.")
checking_records = Signal("Answer True if only the server's operator may reset the password.")
password_reset = Signal("A reset link was used. Sent before the commit.")
checking_erasure = Signal("Raise `InputError` to keep the person. Sent before anything is deleted.")
listing_classes = Signal("Answer with a sentence for each class that would be deleted with them.")
handing_over = Signal("Give their classes to `heir`, or raise `InputError`.")
erasing = Signal("The person is about to be deleted.")
