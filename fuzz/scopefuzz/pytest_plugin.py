"""Runs a corpus under pytest: `pytest --scopefuzz-corpus DIR --scopefuzz-target T`.

It does nothing, and imports nothing heavy, unless a corpus is named.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from scopefuzz.errors import UsageError

if TYPE_CHECKING:
    from scopefuzz.targets import Target

__all__: list[str] = []
_SETTINGS = {
    "corpus": "A folder of scopefuzz corpus files to replay.",
    "target": "The tool to replay them on. By default the newest MLIR on this machine.",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    for name, help in _SETTINGS.items():
        parser.getgroup("scopefuzz").addoption(f"--scopefuzz-{name}", help=help)
        parser.addini(f"scopefuzz_{name}", help)


def _corpus(config: pytest.Config) -> Path | None:
    if given := config.getoption("scopefuzz_corpus"):
        return Path(config.invocation_params.dir, given).resolve()
    configured = config.getini("scopefuzz_corpus")
    return (config.rootpath / configured).resolve() if configured else None


def pytest_configure(config: pytest.Config) -> None:
    corpus = _corpus(config)
    if corpus and not corpus.is_dir():
        raise pytest.UsageError(f"the scopefuzz corpus {corpus} is not a folder")
    if corpus and config.args_source is not pytest.Config.ArgsSource.ARGS:
        config.args.append(str(corpus))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    corpus = _corpus(parent.config) if file_path.suffix == ".mlir" else None
    if corpus and file_path.resolve().is_relative_to(corpus):
        return _CorpusFile.from_parent(parent, path=file_path)
    return None


@cache
def _target(name: str) -> Target:
    from scopefuzz.targets import open_target

    return open_target(name or None)


class _CorpusFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield _Replay.from_parent(self, name="replay")


class _Replay(pytest.Item):
    def runtest(self) -> None:
        from scopefuzz.triage.replay import State, replay_file

        name = self.config.getoption("scopefuzz_target") or self.config.getini("scopefuzz_target")
        try:
            state, message = replay_file(self.path, _target(name))
        except UsageError as error:
            pytest.fail(str(error), pytrace=False)
        if state.is_news:
            pytest.fail(f"{state}: {message}", pytrace=False)
        if state is State.STILL_FAILING:
            pytest.xfail(message)
        if state is State.NOT_APPLICABLE:
            pytest.skip(f"{state}: {message}")

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.path.stem
