"""A model of Flang's runtime library, from the headers in flang/Runtime.

It knows arrays of intrinsic and plain derived types, output, and the statements that end a
program. Any other call stops a run as unsupported.
"""

from scopecheck.engine.threads.runtime.fortran import arrays, statements

CALLS = arrays.CALLS | statements.CALLS
