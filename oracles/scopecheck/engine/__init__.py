"""Runs any op that has a meaning, and notices undefined behaviour and races on the way."""
