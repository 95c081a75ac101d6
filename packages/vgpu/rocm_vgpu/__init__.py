"""The launcher of the virtual GPU."""
