"""The reference passes: the embedded target, a second opinion, and hosts for planted faults."""
