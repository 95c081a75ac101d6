"""Modules that the recipes add to the Python bindings of llama.cpp and whisper.cpp."""
