"""Builds the rocm-stack channel: sources, repackaging, build order and audit."""
