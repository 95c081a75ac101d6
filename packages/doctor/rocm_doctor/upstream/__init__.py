"""Runs a seeded share of AMD's own tests of each library, from `rocm-upstream-tests`."""
