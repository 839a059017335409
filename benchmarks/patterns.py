"""Which canonicalization patterns are tried and never fire? Usage: TARGET COUNT [FIRST_SEED]

A pattern has fired if a program comes out differently without it, or with it alone and no other.
Those that have not yet fired are switched off and on together, and a program that shows a
difference is then halved down to the patterns that make it.
"""

import gc
import re
import sys
from itertools import cycle

from scopecheck.ir import print_module
from scopefuzz.generate.features import TRANSLATED, Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.targets import open_target
from scopefuzz.targets.batches import SPLIT
from scopefuzz.targets.pipelines import flag
from scopefuzz.targets.target import Conditions

_BATCH = 100
_TRY = re.compile(r'"desc": "`apply-pattern pattern: ([^"]*)"')


class Hunt:
    def __init__(self, name):
        self.target = open_target(name)
        self.tried, self.fired = set(), set()

    def run(self, texts, options, *flags):
        """The output for each, or None for one that kills the tool."""
        passes = flag(f"canonicalize{{{options}}}" if options else "canonicalize")
        arguments = ["--split-input-file", passes, *flags]
        done = self.target.opt.run(arguments, SPLIT.join(texts), len(texts), Conditions(2, False))
        self.tried.update(_TRY.findall(done.stdout) if flags else ())
        outputs = done.stdout.split(SPLIT)
        if flags or (done.status in (0, 1) and len(outputs) == len(texts)):
            return outputs
        if len(texts) == 1:
            return [None]
        half = len(texts) // 2
        return self.run(texts[:half], options) + self.run(texts[half:], options)

    def find(self, switch, names, texts, plain):
        """Among `names`, those that make any of the texts differ from its `plain` output."""
        names = [name for name in names if name not in self.fired]
        if not (names and texts):
            return
        # MLIR strips the quotes at the ends of an option's whole value.
        listed = ",".join(["None", *(f'"{name}"' for name in names), "None"])
        outputs = self.run(texts, f"{switch}-patterns={listed}")
        differing = [at for at, text in enumerate(outputs) if text and text.strip() != plain[at]]
        if differing and len(names) == 1:
            self.fired.update(names)
        for half in (names[: len(names) // 2], names[len(names) // 2 :]) if names[1:] else ():
            self.find(
                switch, half, [texts[at] for at in differing], [plain[at] for at in differing]
            )

    def take(self, texts):
        for switch, options in (("disable", ""), ("enable", "enable-patterns=NoPattern")):
            pairs = zip(texts, self.run(texts, options), strict=True)
            texts, plain = map(
                list, zip(*((t, out.strip()) for t, out in pairs if out), strict=True)
            )
            if not options:
                self.run(texts, "", "--profile-actions-to=-", "-o", "/dev/null")
            self.find(switch, sorted(self.tried), texts, plain)


def main(name, count, first="0"):
    hunt, profiles = Hunt(name), [profile for profile in Profile if profile not in TRANSLATED]
    target = hunt.target
    gc.disable()  # Once a batch is enough.
    for start, profile in zip(range(int(first), int(first) + int(count), _BATCH), cycle(profiles)):
        gc.collect()
        recipes = (Recipe.draw(profile, s, target.features) for s in range(start, start + _BATCH))
        hunt.take([print_module(target.generate(recipe)) for recipe in recipes])
    for pattern in sorted(hunt.tried - hunt.fired):
        print(re.sub(r"\(anonymous namespace\)::|mlir::", "", pattern))
    print(f"{len(hunt.fired)} of the {len(hunt.tried)} patterns that were tried fired")


if __name__ == "__main__":
    main(*sys.argv[1:])
