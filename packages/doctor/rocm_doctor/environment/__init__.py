"""What is installed, whether it is whole, and whether it suits the machine."""
