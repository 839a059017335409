"""What is known about each pass, as one record. A pass that has none can still be tested."""
