"""The one error that is the user's to mend."""


class UsageError(Exception):
    """The call or the set-up is wrong. The message says how; the command exits with status 2."""
