"""The findings of an output folder, in SQLite, so that a kill leaves them whole."""

from __future__ import annotations

import json
import sqlite3
from pathlib import Path
from typing import Any

from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Finding

FORMAT = 1
FILE_NAME = "store.sqlite"
_SCHEMA = f"""
BEGIN;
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
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Store:
    def __init__(self, folder: Path) -> None:
        path = folder / FILE_NAME
        try:
            self._database = sqlite3.connect(path)
            (format,) = self._database.execute("PRAGMA user_version").fetchone()
            if format == 0:
                self._database.executescript(_SCHEMA)
        except sqlite3.Error as error:
            raise UsageError(f"cannot open {path}: {error}") from error
        if format > FORMAT:
            raise UsageError(f"{path} has format {format}, which needs a newer scopefuzz")

    def begin_campaign(self, settings: dict[str, Any]) -> int:
        with self._database as database:
            cursor = database.execute(
                "INSERT INTO campaigns (settings) VALUES (?)", [json.dumps(settings)]
            )
        return cursor.lastrowid or 0

    def save(self, campaign: int, finding: Finding) -> None:
        with self._database as database:
            database.execute(
                "INSERT INTO findings VALUES (?1, ?2, ?2, ?3)"
                " ON CONFLICT (id) DO UPDATE SET last_campaign = ?2, record = ?3",
                [finding.id, campaign, json.dumps(finding.to_json())],
            )

    def findings(self) -> list[Finding]:
        rows = self._database.execute("SELECT record FROM findings ORDER BY rowid")
        return [Finding.from_json(json.loads(record)) for (record,) in rows]

    def close(self) -> None:
        self._database.close()
