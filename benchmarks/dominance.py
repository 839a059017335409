"""Does the dominance oracle agree with MLIR's verifier? Usage: TARGET COUNT"""

import random
import sys
from collections import Counter
from itertools import cycle

from benchmarks.generator import rejected
from scopecheck.ir import Module, Op
from scopecheck.oracles.dominance import undominated_uses
from scopefuzz.generate.core.features import Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.targets import open_target
from scopefuzz.targets.tool import ToolTarget


def _has_other_rules(op: Op) -> bool:
    """Whether the verifier asks more of the op's operands than dominance."""
    is_payload = op.parent_op is not None and op.parent_op.name.startswith("linalg.")
    return is_payload or op.name.startswith(("omp.", "scf.for", "scf.par"))


def _rewire(module: Module, rng: random.Random) -> None:
    """Point one operand at another value of its type, from anywhere in the same function."""
    ops = rng.choice(
        [op.walk() for op in module.body.ops if op.opdef.is_function and op.walk()[1:]]
    )
    blocks = [block for op in ops for region in op.regions for block in region.blocks]
    values = [v for op in ops for v in op.results] + [v for b in blocks for v in b.arguments]
    # Integers only, since verifiers have rules of their own about where a pointer comes from.
    uses = [(op, at) for op in ops for at, v in enumerate(op.operands) if v.type[0] == "i"]
    if uses := [(op, at) for op, at in uses if not _has_other_rules(op)]:
        op, at = rng.choice(uses)
        op.operands[at] = rng.choice([v for v in values if v.type == op.operands[at].type])


def agreement(target: ToolTarget, count: int) -> Counter[str]:
    """Half of the programs get a few operands rewired. The verifier says which that broke."""
    rng, modules = random.Random(0), []
    for seed, profile in zip(range(count), cycle(Profile)):
        module = target.generate(Recipe.draw(profile, seed, target.features))
        if seed // len(Profile) % 2:
            for _ in range(rng.choice((3, 5, 8))):
                _rewire(module, rng)
        modules.append(module)
    invalid = {number for number, _ in rejected(target, modules)}
    return Counter(
        "disagree"
        if any(undominated_uses(module)) != (number in invalid)
        else "invalid"
        if number in invalid
        else "valid"
        for number, module in enumerate(modules)
    )


if __name__ == "__main__":
    chosen = open_target(sys.argv[1])
    assert isinstance(chosen, ToolTarget)
    print(dict(agreement(chosen, int(sys.argv[2]))))
