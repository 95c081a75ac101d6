"""Computing on each GPU, in a process that may hang or crash."""
