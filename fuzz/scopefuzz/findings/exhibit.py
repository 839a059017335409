"""The evidence that a report shows beside a reproducer: output, diagnostics and a drawing.

It is stored with the finding, so a report can be written without any compiler.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from typing import TypedDict

from scopecheck.engine.inputs.arguments import Buffer, literals_of
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.values.arrays import Tensor
from scopecheck.evidence import Evidence, Execution, Violation
from scopecheck.fortran import listing
from scopecheck.ir import Block, Op, Value
from scopecheck.ir.llvm_ir import Function, LlvmModule
from scopecheck.ir.operands import successor_operands
from scopecheck.ir.symbols import is_declaration
from scopecheck.oracles.execution import counted, disagreement, why_unreliable

_MAX_DRAWN = 120
"""The most ops or instructions that are drawn. A larger drawing tells less than the text."""
_MAX_TEXT = 20_000
_MAX_ELEMENTS = 256


class Line(TypedDict):
    text: str
    marked: bool
    regions: list[list[Box]]


class Box(TypedDict):
    """A basic block in the drawing of a program."""

    label: str
    marked: bool
    lines: list[Line]
    edges: list[tuple[int, bool]]
    """For each successor, its position in the region and whether that edge is at fault."""


class ThreadRow(TypedDict):
    threads: int
    """The number of real threads, or zero for runs in the interpreter."""
    runs: int
    wrong: int
    example: str


class Exhibit(TypedDict, total=False):
    output: str
    before: str
    """The input in generic form, for a diff, when the output is invalid and so generic too."""
    fortran: str
    """The reproducer as a complete Fortran program, for a failure of Flang."""
    diagnostics: str
    drawn: str
    """A caption that says which IR is drawn: the input, the output or the LLVM IR."""
    drawing: list[Line]
    threads: list[ThreadRow]
    arguments: list[str]
    """The values of the failing call's tensor and buffer arguments, one line for each."""


def exhibit_of(
    evidence: Evidence, violation: Violation, execution: Execution | None, before: str, output: str
) -> Exhibit:
    outcome = evidence.outcome
    exhibit = Exhibit(
        output=output[:_MAX_TEXT],
        before=before[:_MAX_TEXT],
        diagnostics=outcome.diagnostics[:_MAX_TEXT],
        threads=thread_rows(counted(evidence)),
        arguments=list(_arguments(execution.call)) if execution else [],
    )
    if outcome.llvm and (drawing := _llvm_drawing(outcome.llvm, set(violation.culprits))):
        return {**exhibit, "drawn": "the LLVM IR", "drawing": drawing}
    module = outcome.module or evidence.before
    if module.op_count() <= _MAX_DRAWN and not listing.is_listing(module):
        drawer = _Drawer(set(violation.culprits))
        exhibit["drawn"] = "the output" if outcome.module else "the input"
        exhibit["drawing"] = [drawer.line(op) for op in module.body.ops if not is_declaration(op)]
    return exhibit


def _arguments(call: Call) -> Iterator[str]:
    for position, (argument, text) in enumerate(zip(call.arguments, call.types, strict=True)):
        if isinstance(argument, Buffer | Tensor):
            words = literals_of(argument, text, _MAX_ELEMENTS + 1)
            if len(words) > _MAX_ELEMENTS:
                shown = _rows([*words[:-1], "..."], ())
            else:
                shown = _rows(words, argument.shape or ())
            sizes = f" of the shape {list(argument.shape or ())}" if "?" in text else ""
            yield f"argument {position}, {text}{sizes}: {shown}"


def _rows(words: list[str], shape: Sequence[int]) -> str:
    if len(shape) > 1 and words:
        size = len(words) // shape[0]
        words = [_rows(words[at : at + size], shape[1:]) for at in range(0, len(words), size)]
    return f"[{', '.join(words)}]"


def thread_rows(executions: Sequence[Execution]) -> list[ThreadRow]:
    rows: dict[int, ThreadRow] = {}
    for execution in executions:
        if execution.actual is None or why_unreliable(execution):
            continue
        threads = execution.threads
        row = rows.setdefault(threads, ThreadRow(threads=threads, runs=0, wrong=0, example=""))
        row["runs"] += 1
        if found := disagreement(execution):
            row["wrong"] += 1
            row["example"] = row["example"] or f"for {execution.call}, {found.story}"
    return [rows[threads] for threads in sorted(rows)]


class _Drawer:
    def __init__(self, culprits: Set[object]) -> None:
        self._culprits = culprits
        self._names: dict[Value, str] = {}

    def _listed(self, values: Sequence[Value]) -> str:
        return ", ".join(self._names.setdefault(v, f"%{len(self._names)}") for v in values)

    def line(self, op: Op) -> Line:
        results = f"{self._listed(op.results)} = " if op.results else ""
        detail = op.get("value") if op.opdef.is_constant else op.get("callee")
        detail = "@" + op.get("sym_name").strip('"') if op.has("sym_name") else detail
        return Line(
            text=" ".join(filter(None, (results + op.name, detail, self._listed(op.operands)))),
            marked=not self._culprits.isdisjoint((op, *op.results)),
            regions=[[*map(self._box, region.blocks)] for region in op.regions if region.blocks],
        )

    def _box(self, block: Block) -> Box:
        blocks = block.parent.blocks if block.parent else [block]
        arguments = f"({self._listed(block.arguments)})" if block.arguments else ""
        lines = [*map(self.line, block.ops)]
        faulty = self._faulty_edges(block.ops[-1]) if block.successors else []
        return Box(
            label=f"^bb{blocks.index(block)}{arguments}",
            marked=not self._culprits.isdisjoint(block.arguments),
            lines=lines,
            edges=[
                (blocks.index(successor), index in faulty)
                for index, successor in enumerate(block.successors)
                if successor in blocks
            ],
        )

    def _faulty_edges(self, branch: Op) -> list[int]:
        if branch not in self._culprits or not branch.opdef.branch:
            return []
        try:
            passed = enumerate(successor_operands(branch))
        except ValueError:  # The output may be too broken to say which operand goes where.
            return []
        return [index for index, values in passed if not self._culprits.isdisjoint(values)]


def _llvm_drawing(module: LlvmModule, culprits: Set[object]) -> list[Line]:
    """Return a drawing of the LLVM function that has an instruction among `culprits`, if any."""
    for function in module.functions.values():
        instructions = list(function.instructions())
        if not culprits.isdisjoint(instructions) and len(instructions) <= _MAX_DRAWN:
            boxes = _llvm_boxes(function, culprits)
            return [Line(text=f"define @{function.name}", marked=False, regions=[boxes])]
    return []


def _llvm_boxes(function: Function, culprits: Set[object]) -> list[Box]:
    return [
        Box(
            label=block.label,
            marked=False,
            lines=[Line(text=i.text, marked=i in culprits, regions=[]) for i in block.instructions],
            edges=[(successor, False) for successor in successors],
        )
        for block, successors in zip(function.blocks, function.edges, strict=True)
    ]
