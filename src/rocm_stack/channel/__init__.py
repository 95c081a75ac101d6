"""From the cache to a channel: its index, reuse, shards and publishing."""
