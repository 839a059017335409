"""The migrations from each format of the store to the next. Released ones are never edited."""

from __future__ import annotations

import json
import re
import sqlite3
from collections.abc import Callable

from scopefuzz.errors import UsageError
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
)
FORMAT = len(MIGRATIONS)
