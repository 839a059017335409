"""Are reordered float sums left in peace, and wrong ones seen? Usage: TARGET COUNT SEED

Each kernel gets a schedule that changes the order of its sums. `check` judges the output, and then
a copy of it with one term, bound or operation changed.
"""

import random
import sys
from collections import Counter
from dataclasses import replace

from scopecheck import process
from scopecheck.dialects.transform import INTERPRETER, without_schedule
from scopecheck.evidence import Outcome, Status
from scopecheck.ir import Module, Op
from scopecheck.ir.editing import clone_module
from scopefuzz.catalogue.steps import Pass
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import QUICK
from scopefuzz.checking.subject import Subject
from scopefuzz.checking.verdict import verdict_of
from scopefuzz.targets import Target, open_target
from scopefuzz.targets.target import Conditions

_ANY = "!transform.any_op"
# The subscripts of each input and of the output, and the term of the sum. Loops end with k.
_SUMS = {
    "matmul": (("mk", "kn"), "mn", "%t = arith.mulf %x0, %x1 : T"),
    "matvec": (("mk", "k"), "m", "%t = arith.mulf %x0, %x1 : T"),
    "dot": (("k", "k"), "", "%t = arith.mulf %x0, %x1 : T"),
    "batch": (("bmk", "bkn"), "bmn", "%t = arith.mulf %x0, %x1 : T"),
    "distance": (("mk", "nk"), "mn", "%d = arith.subf %x0, %x1 : T\n%t = arith.mulf %d, %d : T"),
    "exponentials": (("mk",), "m", "%t = math.exp %x0 : T"),
}
_ENDINGS = (
    "%r = arith.addf %v, %half : T",
    "%r = arith.maximumf %v, %zero : T",
    "%r = arith.divf %v, %three : T",
    "%s = arith.divf %v, %many : T\n%r = math.tanh %s : T",
)
_OTHER_OPS = {
    "addf": "subf",
    "subf": "addf",
    "mulf": "addf",
    "divf": "mulf",
    "maximumf": "minimumf",
}


def _payload(rng: random.Random) -> tuple[str, int]:
    """Return the text of a sum followed by an elementwise op, and the number of the sum's loops."""
    inputs, output, term = _SUMS[rng.choice(list(_SUMS))]
    loops, scale = output + "k", rng.choice((1, 1, 2, 4))
    sizes = {loop: 4 * rng.randint(1, 4) * scale for loop in "mn"}
    sizes |= {"b": 2, "k": 16 * rng.randint(1, 4) * scale}

    def type_of(subscripts: str) -> str:
        return f"tensor<{''.join(f'{sizes[loop]}x' for loop in subscripts)}T>"

    def generic(rows: list[str], order: str, operands: str, body: str) -> str:
        maps = (f"affine_map<({', '.join(order)}) -> ({', '.join(row)})>" for row in rows)
        kinds = ('"reduction"' if loop == "k" else '"parallel"' for loop in order)
        head = f"indexing_maps = [{', '.join(maps)}], iterator_types = [{', '.join(kinds)}]"
        return f"linalg.generic {{{head}}} {operands} {{\n{body}\n}} -> {type_of(output)}"

    names, result = [f"%a{at}" for at in range(len(inputs))], type_of(output)
    cells = "".join(f"%x{at}: T, " for at in range(len(inputs)))
    total = generic(
        [*inputs, output],
        loops,
        f"ins({', '.join(names)} : {', '.join(map(type_of, inputs))}) outs(%zeros : {result})"
        " attrs = {test.sum}",
        f"^bb0({cells}%o: T):\n{term}\n%s = arith.addf %o, %t : T\nlinalg.yield %s : T",
    )
    ending = generic(
        [output, output],
        output,
        f"ins(%sum : {result}) outs(%empty : {result})",
        f"^bb0(%v: T, %o: T):\n{rng.choice(_ENDINGS)}\nlinalg.yield %r : T",
    )
    arguments = ", ".join(f"{n}: {type_of(row)}" for n, row in zip(names, inputs, strict=True))
    constants = {"zero": 0.0, "half": 0.5, "three": 3.0, "many": 64.0 * sizes["k"]}
    text = "\n".join(
        [
            f"func.func @kernel({arguments}) -> {result} {{",
            *(f"%{name} = arith.constant {value} : T" for name, value in constants.items()),
            f"%empty = tensor.empty() : {result}",
            f"%zeros = linalg.fill ins(%zero : T) outs(%empty : {result}) -> {result}",
            f"%sum = {total}\n%result = {ending}\nreturn %result : {result}\n}}",
        ]
    )
    return text.replace("T", rng.choice(("f32", "f32", "f32", "f64", "f16"))), len(loops)


def _schedule(rng: random.Random, loops: int) -> str:
    def giving(count: int) -> str:
        return f": ({_ANY}) -> ({', '.join([_ANY] * count)})"

    part, on = rng.choice((2, 4, 8)), "transform.structured"
    sizes, factor = [0] * (loops - 1) + [part], f"split_factor = {part}"
    steps = rng.choice(
        (
            f"%r:4 = {on}.split_reduction %sum {{{factor}}} {giving(4)}",
            f"%r:4 = {on}.split_reduction %sum {{{factor}, inner_parallel}} {giving(4)}",
            f"%r:4 = {on}.tile_reduction_using_for %sum by tile_sizes = {sizes} {giving(4)}",
            f"%r:4 = {on}.tile_reduction_using_forall %sum by num_threads = {sizes} {giving(4)}",
        )
    )
    if rng.random() < 0.5:
        tiles = [2] * (loops - 1)
        steps += f"\n%t:{len(tiles) + 1} = {on}.tile_using_for %r#1 tile_sizes {tiles} " * bool(
            tiles
        )
        steps += giving(len(tiles) + 1) * bool(tiles)
    if rng.random() < 0.3:
        steps += f'\n%f = {on}.match ops{{["func.func"]}} in %root {giving(1)}'
        steps += f"\n%v = {on}.vectorize_children_and_apply_patterns %f {giving(1)}"
    return (
        f"transform.named_sequence @__transform_main(%root: {_ANY} {{transform.readonly}}) {{\n"
        f"%sum = {on}.match attributes {{test.sum}} in %root {giving(1)}\n"
        f"{steps}\ntransform.yield\n}}"
    )


def _changed(module: Module, rng: random.Random) -> tuple[Module, str]:
    """Return a copy of the module with one term, bound or operation changed, and which it is."""
    copy, options = clone_module(module), dict[str, list[Op]]()
    used = {value for op in copy.op.walk() for value in op.operands}
    for op in (op for op in copy.op.walk() if not used.isdisjoint(op.results)):
        if op.name == "scf.for":
            options.setdefault("bound", []).append(op)
        elif op.name.removeprefix("arith.") in _OTHER_OPS and not op.is_in_fixed_form:
            options.setdefault("operation", []).append(op)
        elif op.name == "linalg.fill":
            options.setdefault("term", []).append(op)
    kind = rng.choice(sorted(options)) if options else ""
    op = rng.choice(options[kind]) if options else copy.op
    if kind == "bound":
        fewer = Op("arith.subi", op.operands[1:3], ["index"])
        op.operands[1] = op.insert_before(fewer).result
    elif kind == "operation":
        op.rename(f"arith.{_OTHER_OPS[op.name.removeprefix('arith.')]}")
    elif kind == "term":
        type = op.operands[0].type
        one = Op("arith.constant", (), [type], {"value": f"1.0 : {type}"})
        op.operands[0] = op.insert_before(one).result
    return copy, kind


def _verdict(target: Target, before: Module, after: Module) -> tuple[str, str]:
    checker = Checker(target, replace(QUICK, native=False))
    report = checker.compare(Subject(before), Outcome(Status.OUTPUT, after))
    said = [violation.message for failure in report.failures for violation in failure.violations]
    said += [doubt.reason for doubt in report.inconclusive]
    return verdict_of([report], report.failures, report.inconclusive), "".join(said[:1])


def main(name: str, count: int, seed: int) -> None:
    target, rng, tally = open_target(name), random.Random(seed), Counter[tuple[str, str]]()
    began, done = process.cpu_seconds_used(), 0
    while done < count:
        payload, loops = _payload(rng)
        schedule = _schedule(rng, loops)
        text = f"module attributes {{transform.with_named_sequence}} {{\n{payload}\n{schedule}\n}}"
        module = target.read(text, "a kernel")
        (outcome,) = target.apply(Pass(INTERPRETER), [module], Conditions(10))
        if outcome.status is not Status.OUTPUT or not outcome.module:
            tally["schedules", "that do not apply"] += 1
            continue
        before, right = without_schedule(module), without_schedule(outcome.module)
        wrong, kind = _changed(right, rng)
        if not kind:
            continue
        done += 1
        for label, after, wanted in (("right", right, "clean"), ("wrong", wrong, "violated")):
            verdict, why = _verdict(target, before, after)
            tally[f"{label} outputs", verdict] += 1
            if verdict != wanted:
                texts = "// -----\n".join(map(target.write, (before, after)))
                print(f"// A {label} output ({kind}) is {verdict}: {why}\n{texts}", flush=True)
    for (label, what), number in sorted(tally.items()):
        print(f"{label}: {number} {what}")
    print(f"{(process.cpu_seconds_used() - began) / 2 / count:.1f} CPU seconds a check")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
