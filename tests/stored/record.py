"""Plays a little of everything, kills the server in mid-hand, and keeps what it had stored.

Usage: record.py CROUPIER DIRECTORY
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "sandbox"))

from client import Casino, Player
from google.protobuf.json_format import MessageToDict

OUT = Path(sys.argv[2])
PASSWORD = "a password for fixtures"
SECRET = "a secret for fixtures, and for nothing else"


def wait_for(found: Callable[[], Any]) -> Any:
    while not (value := found()):
        time.sleep(0.05)
    return value


def play_until(players: dict[int, Player], table_id: str, done: Callable[[Any], bool]) -> None:
    """Checks or calls until `done` holds of the hand, at a person's turn."""
    while True:
        hand = next(iter(players.values())).call("GetTable", table_id=table_id).table.hand
        if hand.turn.seat in players:
            if done(hand):
                return
            kind = "ACTION_KIND_CALL" if hand.turn.call_amount else "ACTION_KIND_CHECK"
            players[hand.turn.seat].call("Act", table_id=table_id, turn_id=hand.turn.turn_id, kind=kind)


def play(casino: Casino) -> list[dict[str, Any]]:
    """Gives the first player's calls, each with its answer."""
    first, second = (Player(casino, casino.call("Register", name=name, password=PASSWORD)) for name in ("First", "Second"))
    first.call("UpdateProfile", profile={"avatar_key": "fox"})
    first.call("SetLossLimit", period="LIMIT_PERIOD_DAY", amount=50_000)
    for _ in range(3):
        first.call("Spin", machine_id="classic", player_seed=b"fixture", commitment=first.call("GetSeed").seed.commitment)
    first.call("RotateSeed")

    pacing = {"turn_timeout": {"seconds": 600}, "bot_delay": {}, "run_out_pause": {}, "hand_pause": {}}
    created = first.call("CreateTable", settings={"big_blind": 2, "invite_only": True, "allow_hints": True, "pacing": pacing})
    table_id = created.table.table_id
    players = {each.call("JoinTable", table_id=table_id, invite_code=created.invite_code).seat: each for each in (first, second)}
    first.call("AddBot", table_id=table_id)
    second.call("SendChat", table_id=table_id, text="Good luck")
    first.call("BlockPlayer", player_id=second.id)
    play_until(players, table_id, lambda hand: hand.number >= 3 and len(hand.board) == 3)
    hands = wait_for(lambda: first.call("ListHands").hands[1:])

    match_id = first.call("CreateMatch", game_id="tic-tac-toe", computers=[{}], first_seat=2).match.match_id
    wait_for(lambda: first.call("GetMatch", match_id=match_id).match.grid.turn.seat == 1)

    reads = ["GetAccount", "GetProfile", "ListBlockedPlayers", "GetBalance", "ListStatementEntries", "ListStandings"]
    calls: dict[str, dict[str, str]] = {name: {} for name in [*reads, "ListSpins", "GetSeed", "ListMachines", "ListGames", "ListHands"]}
    calls |= {"GetHand": {"hand_id": hands[0].hand_id}, "GetTable": {"table_id": table_id}, "GetMatch": {"match_id": match_id}}
    answers = []
    for name, request in calls.items():
        response = MessageToDict(first.call(name, **request))
        response.pop("serverTime", None)
        answers.append({"rpc": name, "request": request, "response": response})
    return answers


def dump(path: Path) -> str:
    """SQL that SQLite runs as it is, and PostgreSQL once it has `unhex` and BLOB is BYTEA."""
    database, lines = sqlite3.connect(path), []
    for kind, name, sql in database.execute("SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL").fetchall():
        lines.append(f"{sql};")
        for row in database.execute(f"SELECT * FROM {name}").fetchall() if kind == "table" else ():
            quoted = (database.execute("SELECT quote(?)", [value]).fetchone()[0] for value in row)
            values = (f"unhex({value[1:]})" if value.startswith("X'") else value for value in quoted)
            lines.append(f"INSERT INTO {name} VALUES ({', '.join(values)});")
    if version := database.execute("PRAGMA user_version").fetchone()[0]:
        lines.append(f"PRAGMA user_version = {version};")
    return "\n".join(lines) + "\n"


OUT.mkdir()
shutil.copytree(ROOT / "deploy/games/machines", OUT / "machines")
for settings in ("tables.toml", "bots.toml", "games.toml"):
    shutil.copy(ROOT / "deploy/games" / settings, OUT)
with tempfile.TemporaryDirectory() as data:
    serve = [sys.argv[1], "serve", "--listen", "127.0.0.1:0", "--data-dir", data, "--call-rate", "off", "--accounts-secret", SECRET]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            welcome = next(server.stdout or iter(()))
            recorded = play(Casino(welcome.partition("http://")[2].split()[0]))
        finally:
            server.kill()
    summary = {"time_ms": int(time.time() * 1000), "password": PASSWORD, "secret": SECRET, "answers": recorded}
    (OUT / "answers.json").write_text(json.dumps(summary, ensure_ascii=False, indent=1) + "\n")
    for file in Path(data).glob("*.db"):
        (OUT / f"{file.stem}.sql").write_text(dump(file))
