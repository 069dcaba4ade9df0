"""Plays a little of everything, kills the server in mid-hand, and keeps what it had stored.

Usage: record.py CROUPIER DIRECTORY
"""

import json
import sqlite3
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "sandbox"))

from recorder import story

OUT = Path(sys.argv[2])


def dump(path: Path) -> str:
    """SQL that SQLite runs as it is, and PostgreSQL once it has `unhex` and its own names of types."""
    database, lines = sqlite3.connect(path), []
    for kind, name, sql in database.execute(
        "SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL"
    ).fetchall():
        lines.append(f"{sql};")
        for row in database.execute(f"SELECT * FROM {name}").fetchall() if kind == "table" else ():
            quoted = (database.execute("SELECT quote(?)", [value]).fetchone()[0] for value in row)
            values = (f"unhex({value[1:]})" if value.startswith("X'") else value for value in quoted)
            lines.append(f"INSERT INTO {name} VALUES ({', '.join(values)});")
    if version := database.execute("PRAGMA user_version").fetchone()[0]:
        lines.append(f"PRAGMA user_version = {version};")
    return "\n".join(lines) + "\n"


with tempfile.TemporaryDirectory() as data:
    summary = story.record(Path(sys.argv[1]), OUT, Path(data))
    (OUT / "answers.json").write_text(json.dumps(summary, ensure_ascii=False, indent=1) + "\n")
    for file in Path(data).glob("*.db"):
        (OUT / f"{file.stem}.sql").write_text(dump(file))
