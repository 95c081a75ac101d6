"""From a channel to a tested environment."""
