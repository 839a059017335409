"""The values that programs compute with, and the arithmetic on them."""
