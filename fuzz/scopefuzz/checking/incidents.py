"""Keeps an internal error on one program from ending the work on others."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from scopecheck.ir import Module, print_module
from scopefuzz.errors import ENVIRONMENT_ERRORS, Incident


@contextmanager
def recording_incidents(
    incidents: list[Incident], program: Module | str, step: object = ""
) -> Iterator[None]:
    """Catch an internal error in the `with` block, and append its record to `incidents`."""
    try:
        yield
    except ENVIRONMENT_ERRORS:
        raise
    except Exception as error:
        text = program if isinstance(program, str) else print_module(program)
        incidents.append(Incident.of(error, text, str(step)))
