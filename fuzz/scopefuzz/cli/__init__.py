"""The `scopefuzz` command: a thin shell over the library."""

from __future__ import annotations

import gc
import signal
import sys

from scopefuzz.errors import UsageError


def main() -> None:
    gc.set_threshold(100_000, 5, 5)  # As in a campaign's workers.
    try:
        from scopefuzz.cli.app import app  # It takes long enough for a Ctrl-C to come meanwhile.

        app(prog_name="scopefuzz")
    except (UsageError, OSError) as error:
        print(f"scopefuzz: error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
