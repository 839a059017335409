import re

import typer.main
from typer.testing import CliRunner

from scopefuzz.cli.app import app


def test_every_option_has_help_and_none_shows_a_python_type():
    assert "<" not in CliRunner().invoke(app, ["--help"]).output
    for name, command in typer.main.get_command(app).commands.items():
        assert [param.name for param in command.params if not param.help] == []
        options = CliRunner().invoke(app, [name, "--help"]).output.partition("Options")[2]
        assert "--help" in options and re.findall(r"<.*>", options) == [], name
