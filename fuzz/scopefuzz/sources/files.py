"""A user's MLIR and Fortran files as a source of programs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from scopefuzz.catalogue.steps import FLANG, FlangRun, Pipeline
from scopefuzz.errors import UsageError
from scopefuzz.serial import Json
from scopefuzz.sources import fortran
from scopefuzz.sources.fortran import is_fortran
from scopefuzz.sources.pipelines import Candidates
from scopefuzz.sources.source import Batch, Input, Programs, Request, Source, Unreadable
from scopefuzz.sources.text import Chunk, chunks, read_text
from scopefuzz.targets import Target

_FILES_PER_BATCH = 8
"""The programs in one batch: few, since each goes through every pipeline and may be large."""


class Files(Source):
    """The source that runs each program in the user's files through every pipeline.

    Unless the user names pipelines, Fortran goes only through Flang.
    """

    def __init__(
        self,
        folder: Path,
        candidates: Candidates,
        most: int | None = None,
        flags: Sequence[str] = (),
    ) -> None:
        suffixes = (".mlir", ".mlirbc", *fortran.SUFFIXES)
        found = (path for path in folder.rglob("*") if path.suffix in suffixes and path.is_file())
        paths = sorted(found) if folder.is_dir() else [folder]
        self._texts = [
            (str(p), text) for p in paths if not is_fortran(p) for text in chunks(read_text(p))
        ]
        self._first_fortran, self._folder, self._flags = len(self._texts), folder, flags
        self._texts = [*self._texts, *((str(p), Chunk("")) for p in paths if is_fortran(p))][:most]
        if not self._texts:
            raise UsageError(f"{folder} holds no .mlir file with IR in it, and no Fortran")
        self.numbers, self._lost_passes = range(len(self._texts)), candidates.lost_passes
        self._for_mlir = tuple(candidate.steps for candidate in candidates.all)
        self._for_fortran = self._for_mlir if candidates.are_given else ((FLANG,),)
        used = (
            self._for_mlir * bool(self._first_fortran),
            self._for_fortran * (self._first_fortran < len(self._texts)),
        )
        self.pipelines = list(dict.fromkeys(chain(*used)))

    def next_batch(self, seconds: float) -> Batch | None:
        if (left := self._first_fortran - self.drawn) > 0:
            request = self._take(min(_FILES_PER_BATCH, left))
            return Batch(self._for_mlir, request, repeats=1) if request.count else None
        request = self._take(1)
        return Batch(self._for_fortran, request, repeats=1) if request.count else None

    def programs_of(self, batch: Batch) -> Programs:
        texts = self._texts[batch.request.first : batch.request.numbers.stop]
        return _Texts(texts, batch.pipelines, self._flags, self._folder)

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
    """For each program, the name of its file and its text. A worker reads Fortran itself."""
    pipelines: Sequence[Pipeline]
    flags: Sequence[str]
    folder: Path

    def load(self, target: Target, request: Request) -> Iterator[Input | Unreadable]:
        for name, chunk in self.texts:
            try:
                mlir = self._of_fortran(target, name) if is_fortran(name) else chunk
                yield Input(mlir.read(target.read, name), {"file": name, "line": chunk.line})
            except UsageError as error:
                yield Unreadable(chunk.text, str(error))

    def _of_fortran(self, target: Target, name: str) -> Chunk:
        program = fortran.listing_of(Path(name), target, self.flags, self.folder)
        # Flang's MLIR can go through any pipeline but Flang itself.
        pipeline = min(self.pipelines, key=lambda steps: isinstance(steps[0], FlangRun))
        return fortran.program_for(pipeline, program, target, name)
