import math

import pytest

from scopecheck.engine.inputs.arguments import INPUT_COUNT, argument_for


@pytest.mark.parametrize("position", range(4))
def test_a_float_argument_gets_every_boundary(position):
    given = {repr(argument_for("f32", position, number)) for number in range(INPUT_COUNT)}
    assert given >= set(map(repr, (0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan)))
