"""A user's files as a source."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from scopefuzz.errors import UsageError
from scopefuzz.sources.source import Input, Request, Source, Unreadable
from scopefuzz.sources.text import FORTRAN_SUFFIXES, chunks, is_fortran, read_text
from scopefuzz.targets import Target


@dataclass(frozen=True)
class Files(Source):
    numbers: range
    texts: Sequence[tuple[str, str]]
    """For each number, the file's name and the program."""

    @classmethod
    def under(cls, folder: Path, most: int | None = None) -> Files:
        suffixes = (".mlir", ".mlirbc", *FORTRAN_SUFFIXES)
        found = (path for path in folder.rglob("*") if path.suffix in suffixes)
        paths = sorted(found) if folder.is_dir() else [folder]
        texts = [(str(path), text) for path in paths for text in chunks(read_text(path))][:most]
        if not texts:
            raise UsageError(f"{folder} holds no .mlir file with IR in it, and no .f90 file")
        return cls(range(len(texts)), texts)

    def part(self, request: Request) -> Files:
        start = request.first - self.numbers.start
        return Files(request.numbers, self.texts[start : start + request.count])

    def name_of(self, number: int) -> str:
        return self.texts[number - self.numbers.start][0]

    def programs(self, target: Target, request: Request) -> Iterator[Input | Unreadable]:
        for name, text in self.part(request).texts:
            try:
                program = target.from_fortran(text, name) if is_fortran(name) else text
                yield Input(target.read(program, name), {"file": name})
            except UsageError as error:
                yield Unreadable(text.lstrip("\n"), str(error))
