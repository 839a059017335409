"""SSA values as Fortran expressions. A value with one use is written where it is used."""

from __future__ import annotations

from scopecheck.dialects.arith import ARITH_TO_LLVM
from scopecheck.engine.stops import Stop
from scopecheck.engine.values.bits import parse_constant
from scopecheck.engine.values.integers import INTEGER_PREDICATES
from scopecheck.ir import Op, Value, attributes
from scopecheck.ir.editing import users_of
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.types import Sort, Type, parse_type
from scopefuzz.generate.fortran.spellings import TYPES, Spelling
from scopefuzz.targets.fortran.variables import Inexpressible, Name, Names, kind_of

_INFIX = {"add": "+", "sub": "-", "mul": "*", "sdiv": "/"}
_FUNCTIONS = {"and": "iand", "or": "ior", "xor": "ieor", "intr.smax": "max", "intr.smin": "min"}
_FUNCTIONS |= {"srem": "mod", "shl": "shiftl", "lshr": "shiftr", "ashr": "shifta"}
_LOGICAL = {"and": ".and.", "or": ".or.", "xor": ".neqv."}
_RELATIONS = {"eq": "==", "ne": "/=", "slt": "<", "sle": "<=", "sgt": ">", "sge": ">="}
_BITWISE_RELATIONS = {"ult": "blt", "ule": "ble", "ugt": "bgt", "uge": "bge"}
_ADDRESSES = ("llvm.getelementptr", "llvm.mlir.addressof", "omp.threadprivate")


def literal(bits: int, type: Type) -> str:
    kind, number = kind_of(type), attributes.signed(bits, type.scalar.width)
    if not kind:
        return ".true." if number else ".false."
    suffix = "" if kind == 4 else f"_{kind}"
    if number == -1 << (type.scalar.width - 1):
        return f"(-huge(0{suffix}) - 1{suffix})"
    return f"({number}{suffix})" if number < 0 else f"{number}{suffix}"


def bare(text: str) -> str:
    """Return an expression without the parentheses that enclose all of it, if it has such."""
    depth = 0
    for at, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if depth == 0:
            return text[1:-1] if at == len(text) - 1 > 0 and text[0] == "(" else text
    return text


def combination(operator: str, left: str, right: str) -> str:
    """Return the expression that applies a reduction's operator or intrinsic function."""
    return f"{operator}({left}, {right})" if operator.isalpha() else f"{left} {operator} {right}"


def _has_effect(op: Op) -> bool:
    opdef = op.opdef
    is_quiet = opdef.is_pure or opdef.is_constant or opdef.is_load or opdef.is_alloca
    return not (is_quiet or op.name in _ADDRESSES)


class Expressions:
    def __init__(self, function: Op, names: Names, symbols: dict[str, Op]) -> None:
        self.names, self.bound = names, dict[Value, Name]()
        """The Fortran variable for each value that has one, and for each pointer to a variable."""
        self._users, self._symbols = users_of(function), symbols
        self._globals: dict[str, Name] = {}

    def is_written_at_its_use(self, op: Op) -> bool:
        """Whether the op needs no statement of its own, since its expression is written at its use.

        A load must not move past an op with an effect.
        """
        if op.opdef.is_constant or op.name in _ADDRESSES:
            return True
        if not (op.opdef.is_pure or op.opdef.is_load) or op.has("volatile_"):
            return False
        users = self._users.get(op.result, [])
        if len(users) != 1 or users[0].parent is not op.parent or users[0].name in _ADDRESSES:
            return not users
        user = users[0]
        while not _has_effect(user) and self.is_written_at_its_use(user):
            if not self._users.get(user.result):
                return True
            user = self._users[user.result][0]
        ops = op.parent.ops if op.parent else []
        between = ops[ops.index(op) : ops.index(user)]
        return not (user.successors and user.operands[1:]) and not any(map(_has_effect, between))

    def of(self, value: Value) -> str:
        """Return the Fortran expression for a value: its variable if it has one."""
        if value in self.bound:
            return self.names.use(self.bound[value])
        if value.definer is None:
            raise Inexpressible("this argument")
        return self.computed(value.definer)

    def computed(self, op: Op) -> str:
        """Return the Fortran expression that computes an op's result from its operands."""
        type = parse_type(op.result.type)
        if op.opdef.is_constant:
            return _constant(op, type)
        if op.opdef.is_load:
            return self._loaded(op.operands[0], type)
        dialect, _, name = op.name.partition(".")
        name = ARITH_TO_LLVM.get(name, name) if dialect == "arith" else name
        parts, is_logical = list(map(self.of, op.operands)), not kind_of(type)
        source = parse_type(op.operands[0].type) if op.operands else type
        if name == "icmp" and kind_of(source):
            predicate = INTEGER_PREDICATES[attributes.integer(op.get("predicate"))]
            if predicate in _RELATIONS:
                return f"({parts[0]} {_RELATIONS[predicate]} {parts[1]})"
            return f"{_BITWISE_RELATIONS[predicate]}({', '.join(map(bare, parts))})"
        if operator := (_LOGICAL if is_logical else _INFIX).get(name):
            return f"({parts[0]} {operator} {parts[1]})"
        if name == "select":
            return f"merge({', '.join(map(bare, [*parts[1:], parts[0]]))})"
        if name in _FUNCTIONS and not is_logical:
            return f"{_FUNCTIONS[name]}({', '.join(map(bare, parts))})"
        if name in ("sext", "trunc") and kind_of(source) and not is_logical:
            return f"int({bare(parts[0])}, {kind_of(type)})"
        raise Inexpressible(f"'{op.name}'")

    def variable(self, pointer: Value, type: str = "") -> Name:
        """Return the variable that a pointer points to as a whole, and record its use.

        Raises Inexpressible if there is none, or if `type` is given and the variable has another.
        """
        op = pointer.definer
        if op and op.name == "omp.threadprivate" and (address := op.operands[0].definer):
            name = self.threadprivate(attributes.symbol(address.get("global_name")))
        elif pointer in self.bound and not self.bound[pointer].is_value:
            name = self.bound[pointer]
        else:
            raise Inexpressible("a pointer that is not a variable's")
        if type not in ("", name.type.text):
            raise Inexpressible("a variable that is used as another type")
        self.names.use(name)
        return name

    def threadprivate(self, symbol: str) -> Name:
        if symbol not in self._globals:
            op = self._symbols.get(symbol)
            if op is None or op.has("value") or op.regions[0].blocks:
                raise Inexpressible("this threadprivate variable")
            self._globals[symbol] = self.names.new("g", parse_type(op.get("global_type")), op)
        return self._globals[symbol]

    def _loaded(self, pointer: Value, type: Type) -> str:
        name, place = self.place(pointer, type)
        if name.encoding is None:
            return place
        if self.names.is_reducing(name):  # The copy starts with a value that is no small integer.
            name.forbid(*TYPES)
        is_of_strings = type.shape and Spelling.CHARACTER in name.spellings
        return name.encoding.loaded.format(place + "(:)" * bool(is_of_strings))

    def place(self, pointer: Value, type: Type) -> tuple[Name, str]:
        """Return the variable that a pointer points into, and the designator of that place."""
        op = pointer.definer
        if op is None or op.name != "llvm.getelementptr":
            name = self.variable(pointer, type.text)
            return name, name.data
        array, indices = (
            self.variable(op.operands[0]),
            attributes.integers(op.get("rawConstantIndices")),
        )
        is_element = array.type.sort is Sort.VECTOR and array.type.element is type
        if not is_element or op.get("elem_type") != type.text or indices[1:] or op.operands[1:]:
            raise Inexpressible("this address")
        return array, f"{array.data}({array.bounds.start + indices[0]})"

    def one_less(self, value: Value, step: Value) -> str:
        """Return the inclusive bound of a `do` loop, given the exclusive bound and the step."""
        direction, number = constant_integer(step), constant_integer(value)
        if not direction:
            raise Inexpressible("an exclusive bound with a step that is not known")
        move, type = -1 if direction > 0 else 1, parse_type(value.type)
        if number is not None:
            return literal(number + move, type)
        return f"({self.of(value)} {'-' if move < 0 else '+'} {literal(1, type)})"


def lanes_of(constant: Op) -> tuple[int, ...]:
    try:
        value = parse_constant(constant.get("value"), parse_type(constant.result.type))
    except (Stop, attributes.UnreadableAttribute) as error:
        raise Inexpressible("this constant") from error
    return value if isinstance(value, tuple) else (value,)


def _constant(op: Op, type: Type) -> str:
    kind_of(type)
    lanes = [literal(lane, type) for lane in lanes_of(op)]
    return lanes[0] if len(set(lanes)) == 1 else f"[{', '.join(map(bare, lanes))}]"
