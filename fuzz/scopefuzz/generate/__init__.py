"""Random programs that are valid, terminate, and have neither undefined behaviour nor races."""
