"""Which checks each command runs, and what it tells of them."""
