"""Compiles LLVM IR and runs it on real threads, in a child process."""
