"""LLVM IR: a model to judge it by, and a child process that compiles and runs it."""
