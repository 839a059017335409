"""A user's MLIR and Fortran files as a source of programs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from scopefuzz.errors import UsageError
from scopefuzz.serial import Json
from scopefuzz.sources.pipelines import Candidates
from scopefuzz.sources.source import Batch, Input, Programs, Request, Source, Unreadable
from scopefuzz.sources.text import FORTRAN_SUFFIXES, Chunk, chunks, is_fortran, read_text
from scopefuzz.targets import Target

_FILES_PER_BATCH = 8
"""The programs in one batch: few, since each goes through every pipeline and may be large."""


class Files(Source):
    """The source that runs each program in the user's files through every pipeline."""

    def __init__(self, folder: Path, candidates: Candidates, most: int | None = None) -> None:
        suffixes = (".mlir", ".mlirbc", *FORTRAN_SUFFIXES)
        found = (path for path in folder.rglob("*") if path.suffix in suffixes)
        paths = sorted(found) if folder.is_dir() else [folder]
        self._texts = [(str(p), text) for p in paths for text in chunks(read_text(p))][:most]
        if not self._texts:
            raise UsageError(f"{folder} holds no .mlir file with IR in it, and no .f90 file")
        self.numbers, self._lost_passes = range(len(self._texts)), candidates.lost_passes
        self.pipelines = [candidate.steps for candidate in candidates.all]

    def next_batch(self, seconds: float) -> Batch | None:
        request = self._take(_FILES_PER_BATCH)
        return Batch(tuple(self.pipelines), request, repeats=1) if request.count else None

    def programs_of(self, batch: Batch) -> Programs:
        return _Texts(self._texts[batch.request.first : batch.request.numbers.stop])

    def left_out(self, programs: int, checked: Set[str]) -> list[str]:
        total = len(self.numbers)
        if programs >= total:
            return []
        note = f"{total - programs} of {total} programs were not checked"
        if self.drawn < total:
            note += f", {self._texts[self.drawn][0]} and those after it among them"
        return [f"{note}."]

    def figures(self) -> Json:
        return {"lost_passes": self._lost_passes}


@dataclass(frozen=True)
class _Texts(Programs):
    keeps_to_requirements = False

    texts: Sequence[tuple[str, Chunk]]
    """For each program, the name of its file and its text."""

    def load(self, target: Target, request: Request) -> Iterator[Input | Unreadable]:
        for name, chunk in self.texts:
            try:
                mlir = Chunk(chunk.read(target.from_fortran, name)) if is_fortran(name) else chunk
                yield Input(mlir.read(target.read, name), {"file": name, "line": chunk.line})
            except UsageError as error:
                yield Unreadable(chunk.text, str(error))
