"""Short ways to the records of a campaign."""

from scopecheck.evidence import Kind
from scopefuzz.campaign.records import Hit
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.signature import Signature

VAGUE = Signature("mem2reg", Kind.WRONG_CODE, "a wrong value", is_specific=False)


def cause(trigger, signature=VAGUE, **more):
    return Cause(signature, frozenset(trigger), **more)


def finding(id="id", trigger="ab", signature=VAGUE, ops=4, **more):
    more.setdefault("cause", cause(trigger, signature, is_reduced=ops <= 20))
    shape = frozenset(trigger)
    return Finding(
        id, "execution", signature, shape, ("mem2reg",), "", "", ops, "reference", **more
    )


def hit(shape, features=(), cost=0.0, signature=VAGUE, ops=50):
    origin = {"features": features}
    return Hit(signature, "execution", "mem2reg", "", ops, frozenset(shape), origin, cost, 1.0)
