"""From recipes to packages in the cache: the plan, the three builders, and export."""
