"""The GPUs, the driver, and what this process may use of them."""
