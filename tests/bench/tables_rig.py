"""Runs a load on new servers, and measures their CPU and memory. Needs Linux.

A script that imports this takes the arguments BINARIES REDIS_PID POSTGRES_PID.
"""

import json
import os
import secrets
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

BINARIES, REDIS, POSTGRES = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
TABLES, RATE, SECONDS, ROUNDS, SEATS = 200, 1000, 10, 3, 6
# Long enough for every table to hold a full set of request ids.
WARM_UP = 10

os.environ |= {
    "CROUPIER_REDIS_URL": os.environ["CROUPIER_TEST_REDIS_URL"],
    "CROUPIER_ACCOUNTS_SECRET": secrets.token_hex(32),
    "CROUPIER_INTERNAL_SECRET": secrets.token_hex(32),
    "CROUPIER_GUEST_RATE": "off",
    "CROUPIER_CALL_RATE": "100000/s",
}

Figures = dict[str, float]
Words = list[str | int | Path]


def output(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


@contextmanager
def serving(command: Words) -> Iterator[int]:
    """Runs a server until the block ends, and gives its process id once it listens."""
    with tempfile.NamedTemporaryFile() as log:
        server = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        try:
            while "listening" not in (text := Path(log.name).read_text()):
                if server.poll() is not None:
                    sys.exit(text)
                time.sleep(0.05)
            yield server.pid
        finally:
            server.kill()
            server.wait()


@contextmanager
def following(internal: str) -> Iterator[Path]:
    """Follows the event feed with a key until the block ends, and gives the file of what was heard."""
    admin = [str(BINARIES / "croupier"), "admin", "--json", "--accounts-url", internal]
    key = json.loads(output(*admin, "keys", "create", "bench", "--scopes", "events"))["secret"]
    with tempfile.NamedTemporaryFile() as heard:
        reader = subprocess.Popen([*admin, "events", "--follow"], stdout=heard, env=os.environ | {"CROUPIER_KEY": key})
        try:
            yield Path(heard.name)
            if reader.poll() is not None:
                sys.exit("the reader of the feed stopped")
        finally:
            reader.kill()
            reader.wait()


def cpu_ticks() -> Counter[int]:
    """Of each process and its children, living or not. One pass, so as not to delay the load."""
    spent: Counter[int] = Counter()
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            for pid in (path.parent.name, fields[1]):
                spent[int(pid)] += sum(map(int, fields[11:15]))
    return spent


def idle_use(servers: list[int], redis: str) -> Figures:
    """What the servers and Redis do in a second with no players."""

    def sample() -> list[float]:
        threads = [Path(f"/proc/{pid}").glob("task/*/schedstat") for pid in (*servers, REDIS)]
        micros = [sum(int(path.read_text().split()[0]) for path in paths) / 1000 for paths in threads]
        stats = output("redis-cli", "-u", redis, "info", "stats")
        return [sum(micros[:-1]), micros[-1], int(stats.partition("total_commands_processed:")[2].split()[0])]

    # The replicas count each other first.
    time.sleep(3)
    before = sample()
    time.sleep(SECONDS)
    names = ("idle_server_us", "idle_redis_us", "idle_redis_commands")
    return {name: (after - first) / SECONDS for name, first, after in zip(names, before, sample())}


def late_shipments(listeners: list[str]) -> float:
    """The percentage of outboxes that took over 500 ms to reach the ledger and the archive."""
    pages = [urllib.request.urlopen(f"http://{each}/metrics").read().decode() for each in listeners]
    prompt, total = (
        sum(float(page.partition(f'croupier_room_shipping_seconds_bucket{{le="{limit}"}}')[2].split()[0]) for page in pages)
        for limit in ("0.5", "+Inf")
    )
    return 100 * (total - prompt) / total


def resident_kb(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1000


def measure(load: Words, tables: int, servers: dict[str, list[int]], at_marks: Callable[[], None] = lambda: None) -> Figures:
    """Runs a load, and gives what each server spent while it was measuring."""
    idle_kb = sum(map(resident_kb, servers["server"]))
    run = subprocess.Popen(list(map(str, load)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    marks = []
    for line in run.stderr or ():
        if line.startswith(("Measuring", "Leaving")):
            ticks = cpu_ticks()
            marks.append({name: sum(ticks[pid] for pid in pids) / os.sysconf("SC_CLK_TCK") for name, pids in servers.items()})
            busy_kb = sum(map(resident_kb, servers["server"]))
            at_marks()
        else:
            print(line, end="", file=sys.stderr)
    figures: Figures = json.loads(run.communicate()[0])
    figures |= {f"{name}_us": (marks[1][name] - marks[0][name]) * 1e6 / figures["actions"] for name in servers}
    return figures | {"kb_per_stream": (busy_kb - idle_kb) / (tables * SEATS)}


def croupier(tables: int, rate: int, *flags: str, replicas: int = 1, stretch: int = 1, idle: bool = False, feed: bool = False) -> Figures:
    public, internal, own = address(), address(), [address() for _ in range(replicas)]
    schema, database, redis = f"bench_{secrets.token_hex(4)}", os.environ["CROUPIER_TEST_DATABASE_URL"], os.environ["CROUPIER_REDIS_URL"]
    output("redis-cli", "-u", redis, "flushall")
    output("psql", database, "--command", f"CREATE SCHEMA {schema}")
    os.environ["CROUPIER_DATABASE_URL"] = f"{database}?options=-csearch_path%3D{schema}"
    size = f"SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relkind = 'r' AND relnamespace = '{schema}'::regnamespace"
    sizes = []

    def weigh() -> None:
        sizes.append(subprocess.Popen(["psql", "--tuples-only", database, "--command", size], stdout=subprocess.PIPE))

    with ExitStack() as running:

        def start(service: str, *words: str) -> int:
            return running.enter_context(serving([BINARIES / f"croupier-{service}", *words]))

        accounts = start("accounts", "--listen", public, "--internal-listen", internal, *(["--event-retention", "1day"] if feed else []))
        heard = running.enter_context(following(internal)) if feed else None
        meters = [address() for _ in own]
        servers = [start("tables", "--listen", each, "--metrics-listen", meter, "--accounts-url", internal) for each, meter in zip(own, meters)]
        idle_figures = idle_use(servers, redis) if idle else {}
        load: Words = [BINARIES / "croupier", "load", "--json", "--server", ",".join(own), "--accounts-server", public]
        load += ["--tables", tables, "--rate", rate, "--warm-up", f"{WARM_UP * stretch}s", "--duration", f"{SECONDS * stretch}s", *flags]
        figures = measure(load, tables, {"server": servers, "redis": [REDIS], "accounts": [accounts], "postgres": [POSTGRES]}, weigh)
        figures |= idle_figures | {"percent_shipped_after_500_ms": late_shipments(meters)}
        figures["event_rows"] = int(output("psql", "--tuples-only", database, "--command", f"SELECT count(*) FROM {schema}.events"))
        if heard:
            figures["rounds_heard"] = heard.read_text().count('"round_settled"')
    # Tables stay open for minutes after their players have left.
    redis_bytes = int(output("redis-cli", "-u", redis, "info", "memory").partition("used_memory:")[2].split()[0])
    first, last = (int(query.communicate()[0]) for query in sizes)
    return figures | {"redis_kb_per_table": redis_bytes / 1000 / tables, "sql_bytes_per_action": (last - first) / figures["actions"]}


def show(name: str, figures: Figures) -> Figures:
    print(f"{name:<18}", "  ".join(f"{key} {value:.4g}" for key, value in figures.items()), flush=True)
    return figures


def cost(runs: list[Figures], parts: tuple[str, ...] = ("server", "redis")) -> float:
    """The median CPU for an action, less any that was measured when idle."""

    def spent(run: Figures, part: str) -> float:
        return run.get(f"{part}_us", 0) - run.get(f"idle_{part}_us", 0) / run["actions_per_second"]

    return statistics.median(sum(spent(run, part) for part in parts) for run in runs)


def median(runs: list[Figures], name: str) -> float:
    return statistics.median(run[name] for run in runs)
