"""Tables beside Colyseus, in alternate rounds. The last argument is the peer's directory."""

import json
import os
import sys
from pathlib import Path

from tables_rig import BINARIES, RATE, REDIS, ROUNDS, SECONDS, TABLES, WARM_UP, Figures, Words, address, cost, croupier, measure, median, output, serving, show

PEER = Path(sys.argv[-1])
# 5,004 connections.
CROWDED_TABLES = 834
WHOLE = ("server", "redis", "accounts", "postgres")


def colyseus(tables: int, rate: int) -> Figures:
    port = address().partition(":")[2]
    with serving(["node", PEER / "server.js", port]) as server:
        load: Words = ["node", PEER / "load.js", port, tables, rate, WARM_UP, SECONDS]
        return measure(load, tables, {"server": [server]})


def floor(tables: int, rate: int) -> Figures:
    program, listener = BINARIES / "croupier-bench-floor", address()
    output("redis-cli", "-u", os.environ["CROUPIER_REDIS_URL"], "flushall")
    with serving([program, "serve", "--listen", listener]) as server:
        load: Words = [program, "load", f"http://{listener}", tables, rate, WARM_UP, SECONDS]
        return measure(load, tables, {"server": [server], "redis": [REDIS]})


direct, fed, peer, gateway, bare = [], [], [], [], []
for _ in range(ROUNDS):
    direct.append(show("croupier", croupier(TABLES, RATE)))
    fed.append(show("croupier, feed on", croupier(TABLES, RATE, feed=True)))
    peer.append(show("colyseus", colyseus(TABLES, RATE)))
    gateway.append(show("croupier, gateway", croupier(TABLES, RATE, "--connections", "4")))
    bare.append(show("no game", floor(TABLES, RATE)))
if not all(run["rounds_heard"] for run in fed):
    sys.exit("the reader of the feed heard no hand")
first_sdk = show("croupier, first SDK", croupier(TABLES, RATE, "--sdk", "first"))
ours, theirs = show("croupier, crowded", croupier(CROWDED_TABLES, RATE)), show("colyseus, crowded", colyseus(CROWDED_TABLES, RATE))
ratios = {
    "cpu_per_action_vs_colyseus": cost(direct) / cost(peer),
    "gateway_cpu_per_action_vs_colyseus": cost(gateway) / cost(peer),
    "whole_cpu_per_action_vs_colyseus": cost(direct, WHOLE) / cost(peer),
    "feed_on_vs_off": cost(fed, WHOLE) / cost(direct, WHOLE),
    "event_rows_with_feed_off": max(run["event_rows"] for run in direct),
    "floor_cpu_per_action_vs_colyseus": cost(bare) / cost(peer),
    "first_sdk_cpu_per_action_vs_colyseus": cost([first_sdk]) / cost(peer),
    "memory_per_stream_vs_colyseus": ours["kb_per_stream"] / theirs["kb_per_stream"],
    "crowded_p99_vs_colyseus": ours["p99_ms"] / theirs["p99_ms"],
    "sql_bytes_per_action": median(direct, "sql_bytes_per_action"),
    "percent_shipped_after_500_ms": median(direct, "percent_shipped_after_500_ms"),
}
print(json.dumps({name: round(ratio, 2) for name, ratio in ratios.items()}))
