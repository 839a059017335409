"""The subcommands of `scopefuzz`, with one module for each."""
