"""The `scopefuzz` command: a thin shell over the library."""

from __future__ import annotations

import gc
import signal
import sys

from scopefuzz.errors import ENVIRONMENT_ERRORS, Incident


def main() -> None:
    gc.set_threshold(100_000, 5, 5)  # As in a campaign's workers.
    try:
        from scopefuzz.cli.app import app  # It takes long enough for a Ctrl-C to come meanwhile.

        app(prog_name="scopefuzz")
    except ENVIRONMENT_ERRORS as error:
        print(f"scopefuzz: error: {error}", file=sys.stderr)
        sys.exit(2)
    except MemoryError:  # A traceback would need more memory.
        print("scopefuzz: error: out of memory", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except Exception as error:
        _print_incident(Incident.of(error))
        sys.exit(2)


def _print_incident(incident: Incident) -> None:
    if incident.program:
        step = f" with the step {incident.step}" if incident.step else ""
        print(f"// The program that was being checked{step}:\n{incident.program}", file=sys.stderr)
    print(incident.traceback, file=sys.stderr)
    print(
        f"scopefuzz: internal error: {incident}\n"
        "This is a bug of scopefuzz or of a plugin, and no verdict on the compiler.",
        file=sys.stderr,
    )
