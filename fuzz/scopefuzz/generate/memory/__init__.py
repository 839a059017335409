"""Statements for memory: stack slots, pointers, memref arrays, heap buffers and views."""
