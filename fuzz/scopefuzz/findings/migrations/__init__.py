"""The migrations from each format of the store to the next. Released ones are never edited."""

from __future__ import annotations

import json
import re
import sqlite3
from collections.abc import Callable

from scopefuzz.errors import UsageError
from scopefuzz.findings.migrations import format4
from scopefuzz.serial import Json

Migration = Callable[[sqlite3.Connection], None]


class _Record(Json):
    """A JSON object from the store.

    A missing key raises UsageError, as it means a damaged store.
    """

    def __missing__(self, key: str) -> None:
        raise UsageError(f"it lacks '{key}'")


def _script(text: str) -> Migration:
    def run(database: sqlite3.Connection) -> None:
        for statement in text.split(";"):  # executescript would end the transaction.
            database.execute(statement)

    return run


def _signature(symptom: Json) -> Json:
    """Convert a format 2 symptom to a signature, taking a crash's stack frames from its text."""
    place = symptom["text"].rpartition(" in ")[2] if symptom["kind"] == "crash" else ""
    frames = [frame for frame in place.split(", called from ") if "::" in frame]
    return {**symptom, "is_specific": symptom["telling"], "frames": frames}


def _finding(old: Json) -> Json:
    return {
        **old,
        "signature": _signature(old["symptom"]),
        "patterns": [(_signature(symptom), links) for symptom, links in old.get("patterns", ())],
        "release": int(match[1]) if (match := re.fullmatch(r"mlir-(\d+)", old["target"])) else None,
        "is_native": "natively" in old["message"],
        "is_readable": old.get("note") != "it does not parse",
    }


def _batch(old: Json) -> Json:
    first, stop = old["seeds"]
    return {**old, "request": {**old, "first": first, "count": stop - first}}


def _progress(old: Json) -> Json:
    return old and {**old, "signatures": list(map(_signature, old["symptoms"]))}


def _typed_records(database: sqlite3.Connection) -> None:
    """Migrate the store from format 2 to 3, adding the new keys to each record.

    Keys that are no longer read stay until the record is next written.
    """
    changes: list[tuple[str, str, Callable[[Json], Json]]] = [
        ("findings", "record", _finding),
        ("waiting_hits", "record", lambda old: {**old, "signature": _signature(old["symptom"])}),
        ("batches", "record", _batch),
        ("campaigns", "progress", _progress),
    ]
    for table, column, change in changes:
        rows = database.execute(f"SELECT rowid, {column} FROM {table}").fetchall()
        database.executemany(
            f"UPDATE {table} SET {column} = ? WHERE rowid = ?",
            [
                (json.dumps(change(json.loads(text, object_hook=_Record))), row)
                for row, text in rows
            ],
        )


def _marks_and_shapes(database: sqlite3.Connection) -> None:
    """Migrate the store from format 3 to 4: add the marks table and each waiting hit's shape.

    Findings get their `cause` later, when a campaign next runs them.
    """
    database.execute("CREATE TABLE marks (id TEXT PRIMARY KEY, record TEXT NOT NULL)")
    for key, text in database.execute("SELECT key, record FROM waiting_hits").fetchall():
        hit = json.loads(text, object_hook=_Record)
        hit["shape"] = [part for part in hit["connections"] if not re.search(" [>[] ", part)]
        database.execute("UPDATE waiting_hits SET record = ? WHERE key = ?", [json.dumps(hit), key])


def _links_and_sample(database: sqlite3.Connection) -> None:
    """Migrate the store from format 4 to 5: link the findings of each bug, and add the sample."""
    database.execute(
        "CREATE TABLE passed (key TEXT PRIMARY KEY, pass TEXT NOT NULL, rank REAL NOT NULL,"
        " toolchain TEXT NOT NULL, record BLOB NOT NULL)"
    )
    rows = database.execute("SELECT record FROM findings ORDER BY rowid").fetchall()
    records = [json.loads(text, object_hook=_Record) for (text,) in rows]
    for are_fixed in (False, True):
        some = [r for r in records if r.get("cause") and (r["status"] == "fixed") == are_fixed]
        firsts = list(range(len(some)))
        for pair in format4.shared_names([record["cause"] for record in some]):
            low, high = sorted(firsts[position] for position in pair)
            firsts = [low if first == high else first for first in firsts]
        for record, first in zip(some, firsts, strict=True):
            record["same_as"] = "" if some[first] is record else some[first]["id"]
            update = "UPDATE findings SET record = ? WHERE id = ?"
            database.execute(update, [json.dumps(record), record["id"]])


MIGRATIONS: tuple[Migration, ...] = (
    _script("""
    CREATE TABLE campaigns (
        id INTEGER PRIMARY KEY,
        started TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        settings TEXT NOT NULL
    );
    CREATE TABLE findings (
        id TEXT PRIMARY KEY,
        first_campaign INTEGER NOT NULL REFERENCES campaigns,
        last_campaign INTEGER NOT NULL REFERENCES campaigns,
        record TEXT NOT NULL
    );
    """),
    _script("""
    ALTER TABLE campaigns ADD COLUMN summary TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE campaigns ADD COLUMN progress TEXT NOT NULL DEFAULT '{}';
    CREATE TABLE batches (
        campaign INTEGER NOT NULL REFERENCES campaigns,
        number INTEGER NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (campaign, number)
    );
    CREATE TABLE waiting_hits (key TEXT PRIMARY KEY, record TEXT NOT NULL);
    """),
    _typed_records,
    _marks_and_shapes,
    _links_and_sample,
)
FORMAT = len(MIGRATIONS)
