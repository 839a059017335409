"""From a failure to a regression test: reduction, bisection, filing and replay."""
