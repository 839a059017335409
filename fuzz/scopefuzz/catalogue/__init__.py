"""The catalogue of passes: their options, their preconditions and the IR that they rewrite.

A pass that is not in the catalogue can still be tested.
"""
