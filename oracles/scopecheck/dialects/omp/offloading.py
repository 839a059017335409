"""The interpreter's target regions and data constructs.

If the module names offload targets, the device has memory of its own. Otherwise it shares the
host's, and maps copy nothing.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from scopecheck.dialects.llvm.importer import import_llvm
from scopecheck.dialects.llvm.types import POINTER
from scopecheck.dialects.omp import clauses as openmp
from scopecheck.dialects.omp.maps import INFO, Maps, has_device_memory, is_by_copy, type_of
from scopecheck.dialects.omp.nesting import is_for_device
from scopecheck.dialects.omp.running import is_enabled, known_clauses, privatized
from scopecheck.dialects.omp.tasking import dependences_of
from scopecheck.engine.calls import allocate, free
from scopecheck.engine.closures import computes
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.memory.allocations import NULL
from scopecheck.engine.memory.device_data import DeviceData, Flag, Item
from scopecheck.engine.runs import Address
from scopecheck.engine.stops import unsupported
from scopecheck.engine.threads import tasks, teams
from scopecheck.engine.threads.runtime import device
from scopecheck.engine.threads.runtime.offloading import LAUNCH
from scopecheck.engine.values.bits import to_bits, undef
from scopecheck.ir import Module, Op, Region, Value, attributes
from scopecheck.ir.editing import clone_module
from scopecheck.ir.llvm_ir import LlvmModule
from scopecheck.ir.opdef import Group
from scopecheck.ir.operands import SEGMENTS, operand_groups
from scopecheck.ir.symbols import callee_name, defined_functions, symbol_name
from scopecheck.ir.types import parse_type

TARGET = "omp.target"
_KERNEL = "scopecheck.kernel"
"""The attribute of a target region that names its translated kernel. Empty if that is unknown."""
_PREFIX = "device."
_FALLBACK = "__omp_offloading_"
_MOVEMENTS: dict[str, Callable[[DeviceData, list[Item]], object]] = {
    "enter_data": DeviceData.enter,
    "exit_data": DeviceData.leave,
    "update": DeviceData.update,
}


def with_launches(translated: LlvmModule) -> Module:
    """Return a host's translated module, with its kernels' fallbacks called through the runtime."""
    module = import_llvm(translated)
    calls = module.op.walk() if "__tgt_target_kernel" in module.symbols() else ()
    for op in (op for op in calls if op.opdef.is_call and callee_name(op).startswith(_FALLBACK)):
        name = {"global_name": op.get("callee")}
        op.operands.insert(
            0, op.insert_before(Op("llvm.mlir.addressof", (), [POINTER], name)).result
        )
        op.properties = {"callee": f"@{LAUNCH}"}
    if calls:
        properties = {"sym_name": f'"{LAUNCH}"', "function_type": "!llvm.func<void (...)>"}
        module.body.append(Op("llvm.func", (), (), properties, [Region()]))
    return module


def with_kernels(source: Module, translated: LlvmModule) -> Module:
    """Return a runnable module: `source`, whose target regions launch the translated kernels."""
    if not any(op.name == TARGET for op in source.op.walk()):
        module = import_llvm(translated)
        module.op.set(device.ALL_ON_DEVICE, "")
        return module
    module = clone_module(source)
    known = module.symbols()
    imported = import_llvm(translated, _PREFIX, shared=known.keys())
    for function in defined_functions(module):
        # A kernel is named after its function and its line.
        pattern = re.compile(rf".*__omp_offloading_\w+_{re.escape(symbol_name(function))}_l(\d+)")
        named = filter(None, map(pattern.fullmatch, map(symbol_name, defined_functions(imported))))
        kernels = [match[0] for match in sorted(named, key=lambda match: int(match[1]))]
        regions = [op for op in function.walk() if op.name == TARGET]
        for position, op in enumerate(regions):
            op.set(_KERNEL, f'@"{kernels[position]}"' if len(kernels) == len(regions) else "")
    for op in [op for op in imported.body.ops if symbol_name(op) not in known]:
        module.body.append(op)
    module.op.attributes = imported.op.attributes
    return module


def _value_of(machine: Machine, entry: Value, env: Env, op: Op) -> tuple[Any, Any]:
    """Return the type and the current value of a variable that is mapped by copy."""
    assert entry.definer is not None
    type = type_of(entry.definer)
    return type, machine.load(env[entry], type, op)


def target(machine: Machine, op: Op) -> Step:
    present, arguments = known_clauses(op), openmp.clause_arguments(op)
    if "in_reduction" in present:
        raise unsupported("target regions in a task reduction")
    body = privatized(machine, op)
    if len(op.regions[0].entry.arguments) != sum(len(present[name]) for name in arguments):
        raise unsupported(f"a clause of '{op.name}'")
    addresses = (entry.definer for entry in present.get("has_device_addr", ()))
    if not all(
        info and not re.search("always|[4-7] :", info.get("map_type")) for info in addresses
    ):
        raise unsupported("a descriptor that has a device's address")

    def on_host(env: Env) -> None:
        thread, mark, copies = machine.thread, len(machine.thread.stack), []
        is_mapped = has_device_memory(machine.module) and is_enabled(machine, present, env)
        has_device, maps = is_mapped or is_for_device(machine.module), Maps(machine, op, env)
        bases = maps.data.enter(items := maps.items(present.get("map", ()) if is_mapped else ()))
        for clause in ("has_device_addr", "host_eval", "map"):
            bound = zip(arguments.get(clause, ()), present.get(clause, ()), strict=True)
            for argument, operand in bound:
                env[argument] = env[operand]
                if is_mapped and clause == "map":
                    env[argument] = maps.on_device(env[operand], items, bases)
                if is_by_copy(operand):
                    type, value = _value_of(machine, operand, env, op)
                    env[argument] = machine.push(machine.layout(type).stride, op, machine.garbage)
                    machine.store(env[argument], type, value, op)
                    copies.append((env[operand], env[argument], type, value))
        outer, constructs = thread.context, thread.constructs
        thread.context = teams.Context(identity=teams.context_of(machine).identity)
        body(env)
        teams.barrier(machine)
        thread.context, thread.constructs = outer, constructs
        # Without a device nothing promises a copy: a front end adds a private clause to get one.
        for original, copy, type, value in () if has_device else copies:
            if machine.load(copy, type, op) != value:
                machine.store(original, type, undef(type), op)
        machine.pop_stack(mark)
        maps.data.leave(items)

    if not op.has(_KERNEL):
        return _as_target_task(machine, op, on_host)
    on_device = _launcher(machine, op)
    return _as_target_task(
        machine, op, lambda env: (on_device if is_enabled(machine, present, env) else on_host)(env)
    )


def _as_target_task(machine: Machine, op: Op, work: Step) -> Step:
    """Return the closure that does a construct's work in a task, if it has nowait or depend."""
    present, is_deferred = openmp.clauses(op), op.is_set("nowait")
    if not (is_deferred or "depend" in present):
        return work
    if is_deferred and ("private" in present or any(map(is_by_copy, present.get("map", ())))):
        raise unsupported("deferred target regions with private variables")
    dependences = dependences_of(op, present)

    def step(env: Env) -> None:
        # The thread that meets the construct reads the pointers of its maps, before any wait.
        if has_device_memory(machine.module):
            Maps(machine, op, env).items(present.get("map", ()))
        tasks.spawn(machine, env.copy, work, dependences(env), is_deferred=is_deferred)

    return step


def _launcher(machine: Machine, op: Op) -> Step:
    present, kernel = openmp.clauses(op), machine.symbols.get(attributes.symbol(op.get(_KERNEL)))
    maps = [entry for entry in present.get("map", ()) if entry.definer]
    members = {m for e in maps if e.definer for m in operand_groups(e.definer)[2]}
    passed = [entry for entry in maps if entry not in members]
    parameters = kernel.regions[0].entry.arguments if kernel else []
    if kernel is None or len(parameters) != len(passed) + 1:
        raise unsupported("how to launch the kernel of a target region")
    start = next((one for one in kernel.walk() if callee_name(one) == "__kmpc_target_init"), None)
    if start is None or len(start.operands) != 2 or start.operands[1] not in parameters:
        raise unsupported("how the kernel of a target region gets its launch environment")
    has_teams = any(inner.opdef.starts is Group.LEAGUE for inner in op.walk())

    def argument(env: Env, value: Value) -> Any:
        if not is_by_copy(value):
            return env[value]
        type, held = _value_of(machine, value, env, op)
        return to_bits(held, type)

    def step(env: Env) -> None:
        given = [argument(env, value) for value in passed]
        given.insert(parameters.index(start.operands[1]), NULL)
        for position, parameter in enumerate(parameters):
            if isinstance(given[position], int) and "ptr" in parameter.type:
                given[position] = NULL._replace(offset=given[position])
        device.run_kernel(machine, kernel, given, has_teams=has_teams)

    return step


def map_info(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `omp.map.info`: it gives `var_ptr_ptr`, or else `var_ptr`."""
    if not (re.search("ByRef|ByCopy", op.get("map_capture_type")) and op.has(SEGMENTS)):
        raise unsupported("this way to capture a variable")
    variable, holder, *_ = operand_groups(op)
    source, result = (holder or variable)[0], op.result
    return lambda env: env.update({result: env[source]})


def map_bounds(machine: Machine, op: Op) -> Step:
    return computes(op, lambda *bounds: bounds)


def _parts_of(op: Op) -> tuple[list[Value], list[Value]]:
    """Return the map entries of a data construct, and its condition if it has one."""
    entries = [value for value in op.operands if value.definer and value.definer.name == INFO]
    return entries, [value for value in op.operands if value.type == "i1"]


def target_data(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `omp.target_data`, whose body gets its last operands."""
    count, (entries, condition) = len(op.regions[0].entry.arguments), _parts_of(op)
    used, body = op.operands[len(op.operands) - count :], op.regions[0]
    type = parse_type(POINTER)
    pointers = operand_groups(op)[-1] if count else []

    def address(maps: Maps, env: Env, entry: Value) -> Any:
        """Return the device's address of mapped memory. `use_device_ptr` gets it in a variable."""
        host = env[entry]
        if not maps.data.is_present(item := Item(host, host, 0, Flag.MEMBER)):
            raise unsupported("the device's address of memory that is not mapped")
        (found,) = maps.data.enter([item])
        if entry in pointers:
            machine.store(holder := machine.push(8, op, machine.garbage), type, found, op)
        return holder if entry in pointers else found

    def step(env: Env) -> None:
        if not (has_device_memory(machine.module) and is_enabled(machine, {"if": condition}, env)):
            machine.run(body, env, [env[value] for value in used])
            return
        maps = Maps(machine, op, env)
        maps.data.enter(items := maps.items(entries[: len(entries) - count]))
        machine.run(body, env, [address(maps, env, entry) for entry in used])
        maps.data.leave(items)

    return step


def data_movement(machine: Machine, op: Op) -> Step:
    if op.is_set("nowait") or openmp.attribute(op, "depend_kinds"):
        raise unsupported("deferred movements of data")
    entries, condition = _parts_of(op)
    move = _MOVEMENTS[op.name.removeprefix("omp.target_")]

    def step(env: Env) -> None:
        if has_device_memory(machine.module) and is_enabled(machine, {"if": condition}, env):
            maps = Maps(machine, op, env)
            move(maps.data, maps.items(entries))

    return step


def device_allocation(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `omp.target_allocmem`, which gives its address as a number."""
    if op.operands[1:]:
        raise unsupported("device memory of a size that is an operand")
    size = machine.layout(parse_type(op.get("in_type"))).stride
    return computes(
        op, lambda _: Address(machine.number_of(allocate(machine, size, op, machine.garbage)))
    )


def device_deallocation(machine: Machine, op: Op) -> Step:
    def step(env: Env) -> None:
        if not isinstance(address := env[op.operands[1]], Address):
            raise unsupported("addresses as numbers")
        free(machine, machine.pointer_at(address.sample), op)

    return step
