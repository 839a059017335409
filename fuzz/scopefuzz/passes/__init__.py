"""Our own reference passes, which form the built-in target and into which faults are planted."""
