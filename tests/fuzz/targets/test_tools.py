import pickle

import pytest

from scopecheck.evidence import Status
from scopecheck.ir import print_module, read_module
from scopefuzz.catalogue.steps import Step, parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import THOROUGH
from scopefuzz.checking.subject import Subject
from scopefuzz.targets import batches, open_target
from scopefuzz.targets.opt import pipeline_flag
from scopefuzz.targets.target import Conditions
from support import RELEASES, ROOT, case, fired, generated, ir, mlir, program_on_path, wrapped_opt

pytestmark = pytest.mark.slow

MALFORMED = read_module(
    '"func.func"() <{function_type = () -> (), sym_name = "f"}> ({ ^a: }) : () -> ()'
)


def statuses(target, step, modules):
    return [outcome.status for outcome in target.apply(Step.of(step), modules, Conditions())]


def fine(release=22):
    return ir("llvm.func @fine() { llvm.return }", release)


@pytest.mark.parametrize("release", [19, 22])
def test_each_failure_in_a_batch_is_pinned_on_its_program(release):
    crash, invalid = (
        case("mem2reg-debug-var-stored-reload", release),
        case("mem2reg-default-value-in-loop", release),
    )
    crash = read_module(
        mlir(release)
        .opt.run(
            ["--mlir-print-op-generic", "--mlir-print-local-scope"], mlir(release).write(crash)
        )
        .stdout
    )
    modules = [fine(release), invalid, fine(release), crash, MALFORMED, fine(release)]
    expected = [
        Status.OUTPUT,
        Status.INVALID,
        Status.OUTPUT,
        Status.CRASH,
        Status.REJECTED,
        Status.OUTPUT,
    ]
    assert statuses(mlir(release), "mem2reg", modules) == expected


@pytest.mark.parametrize("release", RELEASES)
def test_markers_work_on_each_release(release):
    """Without them a batch would still be right, but slow."""
    passes, sample = batches.trial()
    said = mlir(release).opt.run([pipeline_flag(passes)], sample).stderr
    assert batches.markers_work(said)
    in_turn = "builtin.module(print-op-stats),cse,func.func(print-op-stats)"
    assert not batches.markers_work(mlir(release).opt.run([pipeline_flag(in_turn)], sample).stderr)


def test_modules_and_declarations_of_a_program_are_not_taken_for_markers():
    nested = "module @inner { func.func private @f() } func.func private @g()"
    modules = [ir(nested), ir(nested), case("mem2reg-default-value-in-loop"), ir(nested)]
    outcomes = mlir().apply(Step.of("mem2reg"), modules, Conditions())
    assert [one.status is Status.INVALID for one in outcomes] == [False, False, True, False]
    assert print_module(outcomes[-1].module) == print_module(modules[-1])


def test_a_hang_in_a_batch_is_pinned_on_its_program():
    modules = [fine(), case("canon-dead-counter-loop-hang"), fine()]
    assert statuses(mlir(), "canonicalize", modules) == [
        Status.OUTPUT,
        Status.TIMEOUT,
        Status.OUTPUT,
    ]


def test_an_error_with_exit_status_zero_is_a_refusal():
    modules = [case("rdv-constant-dead-branch", 19), ir("func.func @f() { return }", 19)]
    assert statuses(mlir(19), "remove-dead-values", modules) == [Status.REFUSED, Status.OUTPUT]


def test_failures_in_a_batch_of_translations():
    modules = [
        fine(),
        case("omp-gpu-task-private"),
        fine(),
        ir("func.func @f() { return }"),
        fine(),
    ]
    assert statuses(mlir(), "translate", modules) == [
        Status.OUTPUT,
        Status.INVALID,
        Status.OUTPUT,
        Status.REFUSED,
        Status.OUTPUT,
    ]


@pytest.mark.parametrize("release", [20, 22])
def test_a_batch_of_translations_gives_what_each_gives_alone(release):
    target = mlir(release)
    modules = [m for m in generated(target, "device", 30) if not target.lowering_for(m)]
    modules.insert(3, MALFORMED)
    crashing = ROOT / "corpus/translate/parallel-in-task-on-device-crashes.mlir"
    modules.insert(7, ir(crashing.read_text(), release))
    alone = [statuses(target, "translate", [module])[0] for module in modules]
    assert statuses(target, "translate", modules) == alone
    assert {Status.OUTPUT, Status.CRASH, Status.REJECTED} <= set(alone)


def test_a_tool_without_the_marker_pass_is_bisected(tmp_path):
    tool = wrapped_opt(
        tmp_path,
        'case "$*" in *print-op-stats*) exit 1;; *cse*) case "$input" in *doomed*) kill -SEGV $$;; esac;; esac',
    )
    modules = [fine(), fine(), ir("llvm.func @doomed()"), fine(), fine()]
    assert (
        statuses(open_target(str(tool)), "cse", modules)
        == [Status.OUTPUT] * 2 + [Status.CRASH] + [Status.OUTPUT] * 2
    )


@pytest.mark.parametrize(
    ("misdeed", "status"),
    [
        ("yes >&2", Status.TIMEOUT),
        ("printf '\\377\\376' >&2; kill -SEGV $$", Status.CRASH),
        ("(while :; do :; done) & wait", Status.TIMEOUT),
        ("sleep 600 & kill -ABRT $$", Status.CRASH),
    ],
    ids=["floods", "is not UTF-8", "never exits", "forks"],
)
def test_a_tool_that_misbehaves_costs_only_its_program(tmp_path, misdeed, status):
    tool = wrapped_opt(
        tmp_path, f'case "$*" in *cse*) case "$input" in *doomed*) {misdeed};; esac;; esac'
    )
    modules = [fine(), ir("llvm.func @doomed()"), fine()]
    assert statuses(open_target(str(tool)), "cse", modules) == [
        Status.OUTPUT,
        status,
        Status.OUTPUT,
    ]


@pytest.mark.parametrize("release", [17, 22])
def test_a_large_batch_gives_what_each_program_gives_alone(release):
    target = mlir(release)
    modules = generated(target, "cfg", 70)
    modules[5] = case("canon-dead-counter-loop-hang", release)
    modules[30].body.append(modules[30].body.ops[0])  # A symbol twice, which is rejected.
    together = target.apply(Step.of("canonicalize"), modules, Conditions())
    assert (together[5].status, together[30].status) == (Status.TIMEOUT, Status.REJECTED)
    for index in (0, 4, 6, 29, 31, 69):
        (alone,) = target.apply(Step.of("canonicalize"), [modules[index]], Conditions())
        assert alone.status is together[index].status
        assert not alone.module or print_module(alone.module) == print_module(
            together[index].module
        )


def test_a_slow_build_does_not_look_hung(tmp_path):
    tool = wrapped_opt(tmp_path, "i=0; while [ $i -lt 500000 ]; do i=$((i+1)); done")
    assert statuses(open_target(str(tool)), "cse", [fine()]) == [Status.OUTPUT]


def test_output_that_varies_is_caught(tmp_path):
    tool = wrapped_opt(
        tmp_path, 'case "$*" in *cse*) input=$(echo "$input" | sed "s/fine/fine$$/");; esac'
    )
    assert "determinism" in fired(
        Checker(open_target(str(tool)), THOROUGH).check([Subject(fine())], parse("cse"))[0]
    )


def test_valgrind_turns_a_crash_into_a_use_after_free():
    program_on_path("valgrind")
    assert "free'd" in mlir().memcheck(Step.of("mem2reg"), case("mem2reg-debug-var-stored-reload"))


def test_capabilities_are_probed():
    assert {"overflow-flags", "omp-parallel"}.isdisjoint(mlir(17).features)
    assert "omp-distribute" in mlir(21).features - mlir(20).features
    assert not mlir(17).offers(Step.of("lift-cf-to-scf"))
    assert mlir(17).offers(Step.of("canonicalize{region-simplify=false}")) and not mlir(22).offers(
        Step.of("canonicalize{region-simplify=false}")
    )


def test_a_build_folder_is_a_target():
    assert open_target(str(mlir().toolchain.opt.parent.parent)).version == mlir().version


@pytest.mark.parametrize("name", ["iree-opt", "fir-opt"])
def test_downstream_tools_are_targets(name):
    target = open_target(program_on_path(name, mlir().toolchain.opt.parent))
    reports = Checker(target).check(
        [Subject(m, [0]) for m in generated(target, "calls", 20)], parse("cse")
    )
    assert [(report.completed, report.failures) for report in reports] == [(True, [])] * 20


@pytest.mark.parametrize(
    "text",
    [
        '"my.op"() : () -> ()',
        "func.func private @f(!my.type)",
        "module attributes {my.a = #my.b} {}",
    ],
)
def test_reading_an_unregistered_dialect_leaves_the_target_as_it_was(text):
    module = mlir().read(text, "the test")
    assert (mlir().arguments, statuses(mlir(), "cse", [module])) == ((), [Status.REJECTED])
    lenient = mlir().admitting([fine(), module])
    assert (lenient.arguments, statuses(lenient, "cse", [module])) == (
        ("--allow-unregistered-dialect",),
        [Status.OUTPUT],
    )
    assert mlir().admitting([fine()]) is mlir() and lenient.admitting([module]) is lenient


def test_bare_names_nest_implicitly():
    assert mlir().opt.anchored("affine-scalrep") == "func.func(affine-scalrep)"


@pytest.mark.parametrize("release", RELEASES)
def test_a_target_that_has_been_probed_can_go_to_a_worker(release):
    assert mlir(release).features == pickle.loads(pickle.dumps(mlir(release))).features


def test_what_a_pass_prints_before_its_output_is_left_out():
    module = ir(
        'func.func @f() -> i32 { %c = arith.constant {tag = "c"} 0 : i32\nreturn %c : i32 }'
    )
    (outcome,) = mlir().apply(Step.of("test-liveness-analysis"), [module], Conditions())
    assert outcome.status is Status.OUTPUT and list(outcome.module.symbols()) == ["f"]
