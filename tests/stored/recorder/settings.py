"""The sample's settings: the shipped files, with tables that wait for a slow test, and the flags."""

import shutil
from pathlib import Path

GAMES = Path(__file__).resolve().parents[3] / "deploy" / "games"
INVITE_CODE = "K7Q2M9XWTB"

# Paths are relative to the sample.
FLAGS = [
    "--tables-file=tables.toml",
    "--house-tables-file=house-tables.toml",
    "--tournaments-file=tournaments.toml",
    "--bots-file=bots.toml",
    "--games-file=games.toml",
    "--machines=machines",
    "--daily-bonus=500",
    "--daily-bot-winnings=20000",
    "--event-retention=1000years",
]

ADDED = {
    "tables.toml": f"""
[tables.raked]
seat_count = 2
big_blind = 20
invite_code = "{INVITE_CODE}"
return_window = "1h"
rake = 5
rake_cap = 3
rake_without_flop = true
turn_timeout = "10m"
hand_pause = "0s"
max_absence = "1h"
""",
    "house-tables.toml": """
[blackjack.slow]
betting_window = "10m"
turn_timeout = "10m"
round_pause = "0s"
max_absence = "1h"

[roulette.slow]
betting_window = "10m"
round_pause = "0s"
max_absence = "1h"
""",
}


def write(sample: Path) -> None:
    shutil.copytree(GAMES, sample, ignore=shutil.ignore_patterns("kustomization.yaml"))
    for name, text in ADDED.items():
        with (sample / name).open("a") as file:
            file.write(text)
