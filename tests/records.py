"""Short ways to the records of a campaign."""

from scopecheck.evidence import Kind
from scopefuzz.catalogue.steps import Step, parse
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.hit import Hit
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.signature import Signature

VAGUE = Signature("mem2reg", Kind.WRONG_CODE, "a wrong value", is_specific=False)


def cause(trigger, signature=VAGUE, **more):
    return Cause(signature, frozenset(trigger), **more)


def finding(id="id", trigger="ab", signature=VAGUE, ops=4, **more):
    more.setdefault("cause", cause(trigger, signature, is_reduced=ops <= 20))
    shape = frozenset(trigger)
    return Finding(
        id, "execution", signature, shape, parse("mem2reg"), "", "", ops, "reference", **more
    )


def hit(shape, signature=VAGUE, ops=50):
    return Hit(signature, "execution", Step.of("mem2reg"), "", ops, frozenset(shape), {}, 1.0)
