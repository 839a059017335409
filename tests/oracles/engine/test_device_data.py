"""A device with memory of its own: what maps move, before and after translation."""

import pytest

from scopecheck.engine.inputs.call import Call
from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.runs import Ending, Fact
from scopefuzz.catalogue.steps import TRANSLATE
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.subject import Subject
from support import CAREFUL, compare, fired, ir, llvm_main, mlir, reasons


def entry(name, flags):
    return (
        f"{name} = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses({flags}) capture(ByRef)"
        " -> !llvm.ptr\n"
    )


def doubling(flags="tofrom", clauses=""):
    return f"""{entry("%m", flags)} omp.target {clauses} map_entries(%m -> %q : !llvm.ptr) {{
      %old = llvm.load %q : !llvm.ptr -> i32
      %new = llvm.add %old, %old : i32
      llvm.store %new, %q : i32, !llvm.ptr
      omp.terminator }}\n"""


def moving(construct, flags):
    name = f"%{construct}"
    return f"{entry(name, flags)} omp.target_{construct} map_entries({name} : !llvm.ptr)\n"


def program(body):
    return f"""module attributes {{omp.target_triples = ["amdgcn-amd-amdhsa"]}} {{
      llvm.func @f(%x: i32) -> i32 {{
        %one = llvm.mlir.constant(1 : i32) : i32
        %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
        llvm.store %x, %p : i32, !llvm.ptr
        {body}
        %r = llvm.load %p : !llvm.ptr -> i32
        llvm.return %r : i32 }} }}"""


def run_of(body):
    return Interpreter(ir(program(body))).run(Call("f", 0, ("i32",), (7,)), 10_000)


ENTER, OVERWRITE = moving("enter_data", "to"), "llvm.store %one, %p : i32, !llvm.ptr\n"
AS_TASK = "depend(taskdependinout -> %p : !llvm.ptr) nowait"
TWO_TASKS = doubling(clauses=AS_TASK) + doubling(clauses=AS_TASK).replace("%m", "%n")
BODIES = [
    (TWO_TASKS + "omp.taskwait", 28),
    (doubling(), 14),
    (doubling("to"), 7),
    (ENTER + doubling(), 7),
    (ENTER + doubling() + moving("update", "from"), 14),
    (ENTER + OVERWRITE + doubling() + moving("exit_data", "from"), 14),
    (ENTER + OVERWRITE + doubling("always, tofrom"), 2),
]


@pytest.mark.parametrize(("body", "result"), BODIES)
def test_data_moves_only_when_its_count_of_references_or_always_says_so(body, result):
    assert list(run_of(body).results) == [result]


@pytest.mark.parametrize("body", [body for body, _ in BODIES])
def test_the_calls_of_the_runtime_move_the_same(body):
    (report,) = Checker(mlir(), CAREFUL).check([Subject(ir(program(body)))], (TRANSLATE,))
    assert (fired(report), reasons(report)) == (set(), [])


def section(rows, columns):
    """Map part of a 3 by 2 array to the device, and return what the device reads at [1][1]."""
    numbers = "".join(f"%c{n} = llvm.mlir.constant({n} : i64) : i64\n" for n in range(7))
    bounds = "".join(
        f"%{name} = omp.map.bounds lower_bound(%c{low} : i64) upper_bound(%c{high} : i64)"
        f" extent(%c{extent} : i64) stride(%c1 : i64) start_idx(%c0 : i64)\n"
        for name, (low, high), extent in (("rows", rows, 3), ("columns", columns, 2))
    )
    return f"""{numbers}{bounds}
      %a = llvm.alloca %c6 x i32 : (i64) -> !llvm.ptr
      %at = llvm.getelementptr %a[3] : (!llvm.ptr) -> !llvm.ptr, i32
      %nine = llvm.mlir.constant(9 : i32) : i32
      llvm.store %nine, %at : i32, !llvm.ptr
      %s = omp.map.info var_ptr(%a : !llvm.ptr, i32) map_clauses(to) capture(ByRef)
        bounds(%columns, %rows) -> !llvm.ptr
      {entry("%m", "from")} omp.target map_entries(%s -> %b, %m -> %q : !llvm.ptr, !llvm.ptr) {{
        %there = llvm.getelementptr %b[3] : (!llvm.ptr) -> !llvm.ptr, i32
        %v = llvm.load %there : !llvm.ptr -> i32
        llvm.store %v, %q : i32, !llvm.ptr
        omp.terminator }}"""


def test_a_section_of_two_dimensions_holds_its_rows_and_no_others():
    assert list(run_of(section((1, 2), (0, 1))).results) == [9]
    assert Fact.READS_UNDEFINED in run_of(section((2, 2), (0, 1))).facts
    assert run_of(section((1, 2), (1, 1))).ending is Ending.UNSUPPORTED


def through_a_descriptor(entries):
    """Double the variable through a descriptor that points to it, with maps as main has them."""
    descriptor = "var_ptr(%d : !llvm.ptr, !llvm.struct<(ptr, i64)>)"
    data = "capture(ByRef) var_ptr_ptr(%d : !llvm.ptr, i32) -> !llvm.ptr"
    bound = ", ".join(f"%{name} -> %its_{name}" for name in entries)
    return f"""%d = llvm.alloca %one x !llvm.struct<(ptr, i64)> : (i32) -> !llvm.ptr
      llvm.store %p, %d : !llvm.ptr, !llvm.ptr
      %data = omp.map.info {descriptor} map_clauses(to) {data}
      %link = omp.map.info {descriptor} map_clauses(attach, ref_ptr, ref_ptee) {data}
      %own = omp.map.info {descriptor} map_clauses(to) capture(ByRef)
        members(%data : [0] : !llvm.ptr) -> !llvm.ptr
      omp.target kernel_type(generic)
          map_entries({bound} : {", ".join(["!llvm.ptr"] * len(entries))}) {{
        %q = llvm.load %its_own : !llvm.ptr -> !llvm.ptr
        %old = llvm.load %q : !llvm.ptr -> i32
        %new = llvm.add %old, %old : i32
        llvm.store %new, %q : i32, !llvm.ptr
        omp.terminator }}"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("entries", "result"), [(("own", "link", "data"), 7), (("own", "data"), 14)]
)
def test_a_descriptor_points_to_the_copy_of_its_data_only_if_a_map_attaches_it(entries, result):
    module = llvm_main().read(program(through_a_descriptor(entries)), "descriptor")
    run = Interpreter(module).run(Call("f", 0, ("i32",), (7,)), 10_000)
    (report,) = Checker(llvm_main(), CAREFUL).check([Subject(module)], (TRANSLATE,))
    assert (list(run.results), fired(report), reasons(report)) == ([result], set(), [])


def on_the_device(type):
    """Pass the variable through the second element of memory that is allocated for `type`."""
    return f"""%device = llvm.mlir.constant(0 : i32) : i32
      %memory = omp.target_allocmem %device : i32, {type}
      %first = llvm.inttoptr %memory : i64 to !llvm.ptr
      %second = llvm.getelementptr %first[1] : (!llvm.ptr) -> !llvm.ptr, i32
      {entry("%d", "tofrom").replace("%p", "%second")} {entry("%m", "tofrom")}
      omp.target has_device_addr(%d -> %e : !llvm.ptr) map_entries(%m -> %q : !llvm.ptr) {{
        %old = llvm.load %q : !llvm.ptr -> i32
        llvm.store %old, %e : i32, !llvm.ptr
        omp.terminator }}
      omp.target_freemem %device, %memory : i32, i64"""


def test_memory_of_the_device_alone_has_the_size_of_its_type():
    right, small = (program(on_the_device(type)) for type in ("!llvm.array<2 x i32>", "i32"))
    (report,) = Checker(mlir(), CAREFUL).check([Subject(ir(right))], (TRANSLATE,))
    assert (fired(report), reasons(report), bool(report.compared)) == (set(), [], True)
    assert "execution" in fired(compare(right, small))


def test_a_deferred_region_that_loses_its_wait_is_blamed():
    assert fired(compare(program(TWO_TASKS + "omp.taskwait"), program(TWO_TASKS)))


def test_memory_that_must_be_present_and_is_not_is_an_error():
    assert run_of(doubling("present, tofrom")).ending is Ending.UNDEFINED
    assert run_of(ENTER + doubling("present, tofrom")).ending is Ending.RETURNED


@pytest.mark.parametrize("flags", ["to", "from"])
def test_a_map_that_loses_a_direction_is_blamed(flags):
    assert "execution" in fired(compare(program(doubling()), program(doubling(flags))))
