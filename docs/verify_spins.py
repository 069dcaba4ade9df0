"""Checks a proof of slot spins, as docs/games/slots.md specifies it. Needs Python 3.11.

Usage: python3 verify_spins.py PROOF
"""

import hashlib
import hmac
import itertools
import json
import struct
import sys
import tomllib
from collections.abc import Iterator
from typing import Any

Table = dict[str, Any]


def words(server_seed: bytes, player_seed: bytes, counter: int) -> Iterator[int]:
    for block in itertools.count():
        message = b"croupier/v1/spin" + struct.pack(">QI", counter, block) + player_seed
        yield from struct.unpack(">8I", hmac.digest(server_seed, message, "sha256"))


def stop(machine: Table, reel: Table, source: Iterator[int]) -> str:
    ids = [symbol["id"] for symbol in machine["symbols"]]
    ends = list(itertools.accumulate(reel["weights"][id] for id in ids))
    total = ends[-1]
    position = next(word for word in source if word < 2**32 - 2**32 % total) % total
    return next(id for id, end in zip(ids, ends) if position < end)


def spin(machine: Table, source: Iterator[int]) -> Table:
    symbols = [stop(machine, reel, source) for reel in machine["reels"]]
    pays = 0
    for line in machine["lines"]:
        counts = [symbols.count(id) for id in line["symbols"]]
        if (sum(counts) if line["mixed"] else max(counts)) >= line["count"]:
            pays = line["pays"]
            break
    return {"symbols": symbols, "net": pays - machine["price"]}


def require(holds: bool, complaint: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {complaint}")


def main(path: str) -> None:
    counters: dict[str, list[int]] = {}
    with open(path, encoding="utf-8-sig") as file:
        pages = [json.loads(line) for line in file if line.strip()]
    for page in pages:
        require(page["format"] == "croupier-spins/1", "the format is unknown")
        seed = bytes.fromhex(page["server_seed"])
        require(hashlib.sha256(seed).hexdigest() == page["commitment"], "the seed is not the one committed to")
        machines = {hashlib.sha256(text.encode()).hexdigest(): tomllib.loads(text) for text in page["machines"].values()}
        seen = counters.setdefault(page["commitment"], [])
        for given in page["spins"]:
            counter = int(given["counter"])
            require(not seen or counter == seen[-1] + 1, f"spin {counter} is out of order")
            require(not given.get("scripted"), f"spin {counter} was scripted in a sandbox")
            require(given["machine"] in machines, f"the machine of spin {counter} is missing")
            actual = spin(machines[given["machine"]], words(seed, bytes.fromhex(given["player_seed"]), counter))
            require(given["result"] in (None, actual), f"spin {counter} should be {actual}")
            seen.append(counter)
    for commitment, seen in counters.items():
        print(f"{len(seen)} spins match commitment {commitment}")


if __name__ == "__main__":
    main(sys.argv[1])
