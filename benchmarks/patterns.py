"""Which canonicalization patterns are tried and never fire? Usage: TARGET COUNT [FIRST_SEED]

A pattern has fired if a program comes out differently without it, or with it alone and no other.
"""

import gc
import sys
from itertools import cycle

from scopefuzz.catalogue.steps import Step
from scopefuzz.generate.core.features import TRANSLATED, Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.targets import open_target

_BATCH = 100


def main(name, count, first="0"):
    target, tried, fired = open_target(name), set(), set()
    profiles = [profile for profile in Profile if profile not in (*TRANSLATED, Profile.FORTRAN)]
    gc.disable()  # Once a batch is enough.
    for start, profile in zip(range(int(first), int(first) + int(count), _BATCH), cycle(profiles)):
        gc.collect()
        recipes = (Recipe.draw(profile, s, target.features) for s in range(start, start + _BATCH))
        found = target.patterns_fired(
            Step.of("canonicalize"), list(map(target.generate, recipes)), fired
        )
        tried.update(found)
        fired.update(pattern for pattern, module in found.items() if module)
    print("\n".join(sorted(tried - fired)))
    print(f"{len(fired)} of the {len(tried)} patterns that were tried fired")


if __name__ == "__main__":
    main(*sys.argv[1:])
