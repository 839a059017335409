"""Where programs come from. A campaign takes them from a `Source`, and does not care which."""
