"""OpenMP constructs whose results depend on neither the schedule nor the size of a team.

Every thread of a team computes the same values from the same inputs, so all take the same paths and
a barrier may stand anywhere. Code that runs a number of times that depends on the team's size calls
no declared function, and reports only through idempotent operations such as `or`.
"""
