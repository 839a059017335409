"""Triage turns a failure into a regression test: it confirms, blames, reduces and files it."""
