"""Campaigns: what to try next, the workers that try it, and what came of it."""
