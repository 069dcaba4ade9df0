"""Plays a tournament of each size to its end on new servers, and kills a tables replica on the way."""

import argparse
import json
import os
import secrets
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

from tables_rig import BINARIES, POSTGRES, REDIS, Figures, address, cpu_ticks, output, resident_kb, serving, show

MAX_SEATING_SECONDS, MAX_COST_RATIO = 10, 1.5
# The standard blinds without their breaks. The big blind antes one big blind, and the stacks are 100 of the first.
BIG_BLINDS = [size * 10**power for power in range(8) for size in (100, 150, 200, 300, 400, 600, 800)]
LEVELS = ",".join(f"{big // 2}/{big}/{big}" for big in BIG_BLINDS)
IDLE_SECONDS, SAMPLE_SECONDS, SAMPLES_IN_A_LINE = 5, 2, 10
SEATS = 9
CROUPIER = str(BINARIES / "croupier")

parser = argparse.ArgumentParser(
    "tests/run bench tournament_field", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
)
parser.add_argument(
    "--entrants", type=int, nargs="+", default=[1_000, 10_000], help="the fields; the last is compared with the first"
)
parser.add_argument("--client-share", type=float, default=0.1, help="the share of a field that are gRPC clients")
parser.add_argument("--level-duration", default="10s", help="the length of each level")
parser.add_argument("--think", default="250ms", help="how long bots and clients take over a turn")
parser.add_argument("--hand-pause", default="600ms", help="the pause between hands")
parser.add_argument(
    "--replicas", type=int, default=2, help="the tables replicas, of which the last is killed and replaced"
)
parser.add_argument("--kill-at", type=float, default=0.5, help="the share of the field that is left at that time")
parser.add_argument("--give-up", type=int, default=900, help="the seconds that one tournament may take")
parser.add_argument("--json", action="store_true", help="changes nothing: the last line is always JSON")
ARGS = parser.parse_args(sys.argv[4:])
if ARGS.replicas < 2:
    parser.error("--replicas must be 2 or more")


class Casino:
    """An accounts service and some tables replicas, on an empty Redis and a new schema."""

    def __init__(self, running: ExitStack) -> None:
        schema, database = f"bench_{secrets.token_hex(4)}", os.environ["CROUPIER_TEST_DATABASE_URL"]
        output("redis-cli", "-u", os.environ["CROUPIER_REDIS_URL"], "flushall")
        output("psql", database, "--command", f"CREATE SCHEMA {schema}")
        os.environ["CROUPIER_DATABASE_URL"] = f"{database}?options=-csearch_path%3D{schema}"
        self.running, self.accounts, self.accounts_internal = running, address(), address()
        accounts = running.enter_context(
            serving(
                [BINARIES / "croupier-accounts", "--listen", self.accounts, "--internal-listen", self.accounts_internal]
            )
        )
        self.pids = {"tables": [], "accounts": [accounts], "redis": [REDIS], "postgres": [POSTGRES]}
        self.replicas: list[dict[str, str]] = []
        for _ in range(ARGS.replicas):
            self.replicas.append({flag: address() for flag in ("--listen", "--internal-listen", "--metrics-listen")})
            self.start_replica()
        self.ticks: Counter[int] = Counter()
        self.voided_before_kill = 0.0

    def start_replica(self) -> None:
        listeners = [word for pair in self.replicas[-1].items() for word in pair]
        command: list[str | int | Path] = [
            BINARIES / "croupier-tables",
            "--accounts-url",
            self.accounts_internal,
            *listeners,
        ]
        self.pids["tables"].append(self.running.enter_context(serving(command)))

    def replace_replica(self) -> None:
        self.voided_before_kill = voided_hands(self.replicas[-1])
        self.cpu()
        os.kill(self.pids["tables"][-1], signal.SIGKILL)
        time.sleep(SAMPLE_SECONDS)
        self.start_replica()

    def admin(self, *words: object) -> list[dict[str, Any]]:
        command = [
            CROUPIER,
            "admin",
            "--json",
            "--tables-url",
            self.replicas[0]["--internal-listen"],
            "--request-id",
            secrets.token_hex(8),
        ]
        # A busy replica may let a call time out.
        for _ in range(5):
            with suppress(subprocess.CalledProcessError):
                return [json.loads(line) for line in output(*command, *map(str, words)).splitlines()]
        sys.exit("the tables service does not answer")

    def progress(self, tournament: str) -> dict[str, Any]:
        return self.admin("tournaments", "show", tournament, "--limit", 0)[0]

    def cpu(self) -> Figures:
        """The seconds that each part has used, with those of a replica that is dead."""
        self.ticks |= cpu_ticks()
        return {
            part: sum(self.ticks[pid] for pid in pids) / os.sysconf("SC_CLK_TCK") for part, pids in self.pids.items()
        }


def voided_hands(replica: dict[str, str]) -> float:
    page = urllib.request.urlopen(f"http://{replica['--metrics-listen']}/metrics").read().decode()
    return float(page.partition("\ncroupier_voided_hands_total ")[2].split()[0])


def schedule(casino: Casino, entrants: int, start: int) -> str:
    words = [
        "--start",
        datetime.fromtimestamp(start, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "--buy-in",
        100,
        "--fee",
        10,
        "--bots",
        "regular",
    ]
    words += [
        "--min-entries",
        entrants,
        "--max-entries",
        entrants,
        "--stack",
        100 * BIG_BLINDS[0],
        "--levels",
        LEVELS,
        "--seats",
        SEATS,
    ]
    words += [
        "--level-duration",
        ARGS.level_duration,
        "--bot-delay",
        ARGS.think,
        "--run-out-pause",
        "0s",
        "--hand-pause",
        ARGS.hand_pause,
    ]
    return str(casino.admin("tournaments", "schedule", *words)[0]["tournament_id"])


def seating_time(casino: Casino, tournament: str, entrants: int, start: int) -> float:
    """The seconds until Redis listed the last of the tables. Each is opened with its players seated."""
    known: set[str] = set()
    opened_at = 0.0
    while time.time() < start + ARGS.give_up:
        time.sleep(0.5)
        rooms = [
            room for room in casino.admin("tables", "list", "--game", "holdem") if room["tournament_id"] == tournament
        ]
        new = {room["table_id"] for room in rooms} - known
        if new:
            known, opened_at = known | new, time.time()
        # A table may have been broken up before it was ever listed.
        if len(known) * SEATS >= entrants or (known and not new):
            seats = sum(room["people"] + room["bots"] for room in rooms)
            if seats >= casino.progress(tournament)["players_left"]:
                return opened_at - start
    sys.exit("the field was never seated")


def oversee(casino: Casino, tournament: str, load: subprocess.Popen[bytes], start: int) -> Figures:
    """Waits for the load to end, and kills a replica when its time has come."""
    samples, seen = [], {"killed_with_players_left": 0.0, "tables_mb": 0.0}
    while load.poll() is None:
        progress, now = casino.progress(tournament), time.time()
        samples.append((now, sum(casino.cpu().values())))
        seen["tables_mb"] = max(seen["tables_mb"], *(resident_kb(pid) / 1000 for pid in casino.pids["tables"]))
        seen["levels"] = progress["level"] or seen.get("levels", 0)
        left = progress["players_left"]
        if len(samples) % SAMPLES_IN_A_LINE == 0:
            (then, spent), (_, total) = samples[-SAMPLES_IN_A_LINE], samples[-1]
            line = f"{now - start:5.0f} s  level {progress['level']}  left {left}  hands {progress['hands_played']}  cores {(total - spent) / (now - then):.2f}"
            print(line, *progress["pauses"], file=sys.stderr, flush=True)
        if (
            not seen["killed_with_players_left"]
            and progress["stage"] == "running"
            and left <= ARGS.kill_at * progress["entries"]
        ):
            seen["killed_with_players_left"] = left
            casino.replace_replica()
        if now > start + ARGS.give_up:
            sys.exit(f"the tournament is taking too long: {progress}")
        time.sleep(SAMPLE_SECONDS)
    # Over about 10 s each, since one sample is at the mercy of the clock's ticks.
    rates = [(spent - before) / (now - then) for (then, before), (now, spent) in pairwise(samples[::5])]
    return seen | {"peak_cores": max(rates, default=0)}


def play(entrants: int) -> tuple[Figures, list[str]]:
    """The figures of one tournament, and what was wrong with it."""
    clients = max(1, round(entrants * ARGS.client_share))
    with ExitStack() as running:
        casino = Casino(running)
        # The replicas count each other first.
        time.sleep(3)
        before = sum(casino.cpu().values())
        time.sleep(IDLE_SECONDS)
        idle_cores = (sum(casino.cpu().values()) - before) / IDLE_SECONDS

        start = round(time.time() + 6 + clients / 50)
        tournament = schedule(casino, entrants, start)
        servers = ",".join(replica["--listen"] for replica in casino.replicas)
        command = [
            CROUPIER,
            "load",
            "--json",
            "--server",
            servers,
            "--accounts-server",
            casino.accounts,
            "--tournament",
            tournament,
            "--players",
            str(clients),
        ]
        report = running.enter_context(tempfile.TemporaryFile())
        load = running.enter_context(subprocess.Popen(command, stdout=report))
        running.callback(load.kill)
        while time.time() < start and load.poll() is None:
            time.sleep(0.05)
        if load.poll() is not None:
            sys.exit("the clients could not enter")

        before_play = casino.cpu()
        figures = {"seated_in_rooms_s": seating_time(casino, tournament, entrants, start)} | oversee(
            casino, tournament, load, start
        )
        spent, seconds = {part: total - before_play[part] for part, total in casino.cpu().items()}, time.time() - start
        report.seek(0)
        played = json.loads(report.read() or sys.exit("the clients failed"))
        problems, hands = played.pop("problems"), played["hands"]
        figures |= played | {f"{part}_us_per_hand": used * 1e6 / hands for part, used in spent.items()}
        figures |= {
            "us_per_hand": sum(spent.values()) * 1e6 / hands,
            "us_per_hand_less_idle": (sum(spent.values()) - idle_cores * seconds) * 1e6 / hands,
            "idle_cores": idle_cores,
            "voided_hands": casino.voided_before_kill + sum(map(voided_hands, casino.replicas)),
        }
        audit = subprocess.run([CROUPIER, "audit", "--json"], capture_output=True, text=True, check=False)
        checks = {
            f"the audit failed: {audit.stderr.strip()}": audit.returncode == 0,
            "the clients failed": load.returncode == 0,
            "the field was not full": played["entries"] == entrants,
            "some clients never saw their seat": played["players_seated"] == clients,
            "no replica was killed": figures["killed_with_players_left"] > 0,
        }
        return figures, problems + [problem for problem, holds in checks.items() if not holds]


runs, problems = {}, []
for size in ARGS.entrants:
    runs[size], found = play(size)
    show(f"{size} entrants", runs[size])
    problems += [f"{size} entrants: {problem}" for problem in found]
small, large = runs[ARGS.entrants[0]], runs[ARGS.entrants[-1]]
result = {
    "seated_s": max(large["seated_after_s"], large["seated_in_rooms_s"]),
    "cost_ratio": large["us_per_hand"] / small["us_per_hand"],
    "cost_ratio_less_idle": large["us_per_hand_less_idle"] / small["us_per_hand_less_idle"],
}
if result["seated_s"] > MAX_SEATING_SECONDS:
    problems.append(f"seating took over {MAX_SEATING_SECONDS} s")
if max(result["cost_ratio"], result["cost_ratio_less_idle"]) > MAX_COST_RATIO:
    problems.append(f"a hand cost over {MAX_COST_RATIO} times as much in the larger field")


def rounded(figures: Figures) -> Figures:
    return {name: round(value, 2) for name, value in figures.items()}


pace = {
    "level_duration": ARGS.level_duration,
    "think": ARGS.think,
    "hand_pause": ARGS.hand_pause,
    "replicas": ARGS.replicas,
}
print(
    json.dumps(
        rounded(result)
        | pace
        | {"problems": problems, "fields": {size: rounded(figures) for size, figures in runs.items()}}
    )
)
sys.exit("\n".join(problems[:10]) or None)
