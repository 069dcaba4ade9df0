"""Checks that today's error reasons and migrations keep what each release in tests/stored froze.

python tests/lint/released.py
"""

import sys
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def rows(text: str) -> Iterator[list[str]]:
    return ([cell.strip() for cell in line.split("|")] for line in text.splitlines() if line[:1].isupper())


def changed_reasons(released: str, today: str) -> Iterator[str]:
    """A reason may gain parameters, and one that could be absent may become certain."""
    kept = {name: (code, parameters.split()) for name, code, _, parameters, *_ in rows(today)}
    for name, code, parameters in rows(released):
        if name not in kept:
            yield f"the reason {name} is gone"
            continue
        code_today, parameters_today = kept[name]
        if code_today != code:
            yield f"the reason {name} had the code {code}"
        for parameter in parameters.split():
            if parameter not in parameters_today and parameter.removesuffix("?") not in parameters_today:
                yield f"the reason {name} had the parameter {parameter}"


def changed_migrations(released: str, today: Iterable[bytes]) -> Iterator[str]:
    """`released` is the output of sha256sum. A migration may move to another folder."""
    kept = {sha256(script).hexdigest() for script in today}
    for digest, path in map(str.split, released.splitlines()):
        if digest not in kept:
            yield f"{path} was edited or removed; add a new migration instead"


def problems() -> Iterator[str]:
    reasons = (ROOT / "proto/reasons.txt").read_text()
    folders = ("crates/*/*/migrations", "services/*/migrations")
    scripts = [path.read_bytes() for folder in folders for path in ROOT.glob(f"{folder}/**/*.sql")]
    # The first release is covered by the second, which has all of its migrations.
    for release in sorted(ROOT.glob("tests/stored/[0-9]*")):
        if release.name != "1":
            found = [*changed_reasons((release / "reasons.txt").read_text(), reasons)]
            found += changed_migrations((release / "migrations.sha256").read_text(), scripts)
            yield from (f"release {release.name}: {problem}" for problem in found)


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or None)
