"""Findings: their records, the test of whether two are the same bug, and their store."""
