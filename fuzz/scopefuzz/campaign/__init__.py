"""Campaigns: the scheduling of fuzzing work, the workers that do it, and their statistics."""
