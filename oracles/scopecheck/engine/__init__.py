"""The interpreter and the native runner, which run programs and detect their faults."""
