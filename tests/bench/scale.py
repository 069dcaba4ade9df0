"""How tables behave at saturation, with many streams, with spectators, and over replicas."""

import json
import statistics

from tables_rig import RATE, ROUNDS, TABLES, Figures, cost, croupier, show

SHARED = ("--connections", "60")


def p99(runs: list[Figures]) -> float:
    return statistics.median(run["p99_ms"] for run in runs)


most = show("saturated", croupier(TABLES, 20_000))["actions_per_second"]
half, plain, watched, many, spread = [], [], [], [], []
for _ in range(ROUNDS):
    half.append(show("half of that", croupier(TABLES, int(most / 2))))
    plain.append(show("200 tables", croupier(TABLES, RATE, *SHARED)))
    watched.append(show("1,000 spectators", croupier(TABLES, RATE, *SHARED, "--spectators", "1000")))
    spread.append(show("3 replicas", croupier(TABLES, RATE, *SHARED, replicas=3)))
many.append(show("2,000 tables", croupier(10 * TABLES, RATE, *SHARED)))
full = show("20,004 streams", croupier(3_334, RATE, *SHARED))
figures = {
    "saturation_actions_per_second": most,
    "p99_ms_at_half_of_saturation": p99(half),
    "p99_ms": p99(plain),
    "p99_ms_beside_1000_spectators": p99(watched),
    "p99_ms_with_20000_streams": full["p99_ms"],
    "cpu_per_action_2000_tables_vs_200": cost(many) / cost(plain),
    "cpu_per_action_3_replicas_vs_1": cost(spread) / cost(plain),
}
print(json.dumps({name: round(figure, 2) for name, figure in figures.items()}))
