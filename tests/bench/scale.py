"""How tables behave at saturation, with many streams, with spectators, over replicas and at the pace of people."""

import json
import statistics

from tables_rig import RATE, ROUNDS, TABLES, Figures, cost, croupier, median, show

SHARED = ("--connections", "60")


def p99(runs: list[Figures]) -> float:
    return statistics.median(run["p99_ms"] for run in runs)


most = show("saturated", croupier(TABLES, 20_000))["actions_per_second"]
half, plain, watched, spread, routed = [], [], [], [], []
for _ in range(ROUNDS):
    half.append(show("half of that", croupier(TABLES, int(most / 2))))
    plain.append(show("200 tables", croupier(TABLES, RATE, *SHARED, idle=True)))
    watched.append(show("1,000 spectators", croupier(TABLES, RATE, *SHARED, "--spectators", "1000")))
    spread.append(show("3 replicas", croupier(TABLES, RATE, *SHARED, replicas=3, idle=True)))
    routed.append(show("8 routed replicas", croupier(TABLES, RATE, *SHARED, "--routed", replicas=8, idle=True)))
# Longer, or all of these tables would finish their first hand within the measured time.
few, many = (show(f"{count} tables, long", croupier(count, RATE, *SHARED, stretch=3)) for count in (TABLES, 10 * TABLES))
full = show("20,004 streams", croupier(3_334, RATE, *SHARED))
# The pace of people, five seconds to a turn, with each of a table's players on another replica.
show("sizing", croupier(10 * TABLES, 2 * TABLES, *SHARED, replicas=6, stretch=9))
figures = {
    "saturation_actions_per_second": most,
    "p99_ms_at_half_of_saturation": p99(half),
    "p99_ms": p99(plain),
    "p99_ms_beside_1000_spectators": p99(watched),
    "p99_ms_with_20000_streams": full["p99_ms"],
    "cpu_per_action_2000_tables_vs_200": cost([many]) / cost([few]),
    "cpu_per_action_3_replicas_vs_1": cost(spread) / cost(plain),
    "three_unrouted_replicas_vs_one": cost(spread) / cost(plain),
    "eight_routed_replicas_vs_one": cost(routed) / cost(plain),
    "idle_redis_cpu_eight_replicas_vs_one": median(routed, "idle_redis_us") / median(plain, "idle_redis_us"),
    "idle_redis_commands_eight_replicas_vs_one": median(routed, "idle_redis_commands") / median(plain, "idle_redis_commands"),
    "kb_per_stream_behind_a_gateway": full["kb_per_stream"],
}
print(json.dumps({name: round(figure, 2) for name, figure in figures.items()}))
