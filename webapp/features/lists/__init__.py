"""A person's own word lists: making, editing and deleting them."""
