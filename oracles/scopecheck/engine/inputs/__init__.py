"""What a program gets from outside: its arguments, and the results of declared functions."""
