"""Memory and its history of accesses, each against a plain model."""

import random

from scopecheck.engine.memory.allocations import Allocation
from scopecheck.engine.stops import Stop
from scopecheck.engine.threads.ordering import History, Thread
from scopecheck.ir import Op
from scopecheck.ir.types import parse_type

SIZE = 12


def some_place(rng):
    size = rng.choice((1, 2, 4, 8))
    return rng.randrange(0, SIZE - size + 1, rng.choice((1, 4))), size


def test_a_read_gives_the_bytes_that_writes_and_copies_have_left():
    rng = random.Random(1)
    for order in ("little", "big") * 100:
        blocks = [
            (Allocation(SIZE, "a test", bytes(SIZE), 1, order == "big"), bytearray(SIZE))
            for _ in range(2)
        ]
        for _ in range(30):
            (memory, model), (at, size) = rng.choice(blocks), some_place(rng)
            type = parse_type(f"i{8 * size}")
            assert memory.read(at, type, size) == int.from_bytes(model[at : at + size], order)
            if rng.random() < 0.7:
                memory.write(at, type, size, value := rng.getrandbits(8 * size))
                model[at : at + size] = value.to_bytes(size, order)
            else:
                (source, held), start = rng.choice(blocks), rng.randint(0, SIZE - size)
                memory.copy_from(source, start, at, size)
                model[at : at + size] = held[start : start + size]


def test_a_race_is_seen_at_the_first_access_that_conflicts_with_an_unordered_one():
    rng, op, races = random.Random(2), Op("test.access"), 0
    memory = Allocation(SIZE, "a test", bytes(SIZE), 1, False)
    for _ in range(1000):
        parent = Thread("main")
        threads = [parent.fork(name) for name in "abc"]
        thread, history, made, has_raced = threads[0], History(0, threads[0]), [], False
        while len(made) < 12 and not has_raced:
            last, thread = thread, rng.choice([thread] * 4 + threads)
            if rng.random() < 0.5:
                thread.acquire(last.release())
            thread.locks = frozenset(rng.sample("xy", rng.randint(0, 1)))
            (at, size), writes = some_place(rng), rng.random() < 0.4
            places = set(range(at, at + size))
            is_due = any(
                (writes or wrote)
                and places & touched
                and not (locks & thread.locks or thread.follows(other, time))
                for other, time, touched, wrote, locks in made
            )
            try:
                history.record(memory, thread, at, size, writes, op)
            except Stop:
                has_raced = True
            assert has_raced == is_due
            made.append((thread, thread.time, places, writes, thread.locks))
        races += has_raced
    assert 200 < races < 800
