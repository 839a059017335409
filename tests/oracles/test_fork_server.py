import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from scopecheck import fork_server, process
from scopecheck.process import Limit, Limits
from support import program_on_path

PROGRAM = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
static int loaded_in;
__attribute__((constructor)) static void note(void) { loaded_in = getpid(); }
int main(int count, char **words) {
  if (count > 1 && !strcmp(words[1], "spin")) for (;;) {}
  if (count > 1 && !strcmp(words[1], "abort")) abort();
  if (count > 1 && !strcmp(words[1], "shell")) return system(words[2]);
  char *last = 0;
  for (int n = 0; n < 20; n++) last = malloc(50000);
  printf("%s %p %s %c", loaded_in == getpid() ? "fresh" : "forked", last, VERSION, getchar());
  for (int n = 1; n < count; n++) fprintf(stderr, "[%s]", words[n]);
  return 7;
}
"""


def build(path, version="one"):
    command = [program_on_path("cc"), "-x", "c", "-", f'-DVERSION="{version}"', "-o", path]
    subprocess.run(command, input=PROGRAM, text=True, check=True)


def run(path, *words, limits=Limits()):  # noqa: B008
    """Another environment would need another server, and pytest changes it between its phases."""
    return process.run([path, *words], "x", limits, {"PYTEST_CURRENT_TEST": ""}, fixed_words=1)


@pytest.fixture
def program(tmp_path):
    build(path := tmp_path / "a program")
    for _ in range(3):
        run(path)
    yield path
    fork_server.close_all()


def test_a_fork_gets_its_own_arguments_and_streams(program):
    done = run(program, "a b", "", "ü")
    start, _, _, read = done.stdout.split()
    assert (start, read, done.stderr, done.status) == ("forked", "x", "[a b][][ü]", 7)


def test_only_a_run_that_allows_it_is_forked(program):
    assert process.run([program], "x", environment={"PYTEST_CURRENT_TEST": ""}).stdout.startswith(
        "fresh"
    )


def test_the_heap_moves_between_forks(program):
    assert len({run(program).stdout.split()[1] for _ in range(10)}) > 5


def test_a_fork_has_limits_and_its_time_is_counted(program):
    before = process.children_cpu_seconds()
    assert run(program, "spin", limits=Limits(0.2)).exceeded is Limit.TIME
    assert process.children_cpu_seconds() - before > 0.15
    assert run(program, "abort").status == -signal.SIGABRT
    assert run(program).stdout.startswith("forked")


def test_what_a_fork_starts_runs_as_usual(program):
    assert (
        run(program, "shell", 'echo "[$LD_PRELOAD$LD_BIND_NOW$SCOPEFUZZ_SERVER]"').stdout == "[]\n"
    )


def test_a_rebuilt_program_is_started_anew(program):
    build(program.with_name("new"), "two")
    os.replace(program.with_name("new"), program)
    assert run(program).stdout.split()[2] == "two"


PARSER = r"""
#include <stdio.h>
_Bool PARSE(int count, char **words, char *a, long b, void *c, void *d, char *e, _Bool f) {
  return printf("%s %s %s %d", words[count - 1], a, e, f);
}
"""
TOOL = r"""
#include <stdio.h>
#include <unistd.h>
_Bool PARSE(int, char **, char *, long, void *, void *, char *, _Bool);
int main(int count, char **words) {
  int began_in = getpid();
  PARSE(count, words, "overview", 8, 0, 0, "variable", 1);
  printf(" %s", began_in == getpid() ? "early" : "late");
}
"""
PARSE = (
    "_ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostream"
    "EPNS_3vfs10FileSystemES2_b"
)


@pytest.mark.parametrize(
    ("name", "is_shared", "held"),
    [("mlir-opt", True, "late"), ("mlir-opt", False, "early"), ("own-opt", True, "early")],
)
def test_upstreams_tools_are_held_where_they_parse_options(tmp_path, name, is_shared, held):
    compiler, parser = [program_on_path("cc"), f"-DPARSE={PARSE}", "-fPIC"], tmp_path / "parser"
    for text, flags in (
        (PARSER, ["-shared" if is_shared else "-c", "-o", parser]),
        (TOOL, ["-x", "none", parser, "-o", tmp_path / name]),
    ):
        subprocess.run([*compiler, "-x", "c", "-", *flags], input=text, text=True, check=True)
    last = [run(tmp_path / name, str(number)).stdout for number in range(5)][-1]
    fork_server.close_all()
    assert last == f"4 overview variable 1 {held}"


def test_runs_go_on_when_the_server_has_died(program):
    (server,) = (child for child in psutil.Process().children() if child.name() == program.name)
    server.kill()
    assert [run(program).stdout.split()[0] for _ in range(5)][::4] == ["fresh", "forked"]


def test_a_script_is_run_whole_each_time(tmp_path, program):
    (script := tmp_path / "script").write_text(f'#!/bin/sh\nexec "{program}" "$1$1"\n')
    script.chmod(0o755)
    assert [run(script, str(n)).stderr for n in range(5)] == [f"[{n}{n}]" for n in range(5)]


def in_python(program, rest, **options):
    code = f"""from scopecheck import process
for _ in range(5): done = process.run([{str(program)!r}], fixed_words=1)
print(done.stdout.split()[0], flush=True); {rest}"""
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, **options)


def test_no_compiler_is_needed(program, tmp_path):
    assert shutil.which("cc", path=tmp_path) is None
    parent = in_python(program, "", env={**os.environ, "PATH": str(tmp_path)})
    assert parent.communicate()[0] == b"fresh\n"


def test_the_server_ends_with_a_parent_that_is_killed(program):
    with in_python(program, "input()", stdin=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"forked\n"
        (server,) = psutil.Process(parent.pid).children()
        parent.kill()
    for _ in range(200):
        try:
            if server.status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.05)
    pytest.fail("the server is still there")
