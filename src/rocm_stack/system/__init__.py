"""What every part of the tool stands on: errors, messages, processes and the cache."""
