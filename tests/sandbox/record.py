"""Writes tests/recordings from a sandbox. Usage: record.py ADDRESS

Each expected state is the server's own answer to GetTable, taken while the table is waiting.
"""

import json
import sys

from client import RECORDINGS, Casino, Player, Watcher
from google.protobuf.json_format import MessageToDict

casino = Casino(sys.argv[1])
STEP = {"seconds": 10}
SLOW = {"turn_timeout": {"seconds": 20}, "time_bank": {}, "bot_delay": STEP, "run_out_pause": STEP, "hand_pause": STEP}


class Recording:
    def __init__(self, scenario):
        started = casino.call("StartScenario", scenario=f"SCENARIO_{scenario}", pacing=SLOW)
        self.player, self.table = Player(casino, started), {"table_id": started.table_id}
        self.watcher = Watcher(self.player, started.table_id)
        self.lines = [{"viewerId": self.player.id}]
        self.check()
        while not self.watcher.table.HasField("hand"):
            self.advance()

    def check(self):
        self.watcher.catch_up()
        self.lines += [{"message": MessageToDict(message)} for message in self.watcher.heard]
        self.watcher.heard.clear()
        table = self.player.call("GetTable", **self.table).table
        self.lines.append({"table": MessageToDict(table), "cursor": self.watcher.cursor})

    def advance(self):
        casino.call("AdvanceClock", **self.table, duration=STEP)
        self.check()

    def finish_hand(self):
        while not self.watcher.table.hand.ended:
            self.advance()

    def save(self, name):
        self.watcher.close()
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in self.lines)
        (RECORDINGS / f"{name}.jsonl").write_text(text)


for scenario in ("SPLIT_POT", "SIDE_POTS"):
    recording = Recording(scenario)
    recording.finish_hand()
    recording.save(scenario.lower())

recording = Recording("TIMEOUT")
for method, fields in [("TopUp", {"amount": 100}), ("SendChat", {"text": "<b>olá</b>"}), ("SitOut", {})]:
    recording.player.call(method, **recording.table, **fields)
    recording.check()
recording.finish_hand()
recording.player.call("LeaveTable", **recording.table)
recording.advance()
recording.save("timeout_and_leave")

recording = Recording("ROYAL_FLUSH")
recording.advance()
recording.watcher.cursor = "unknown"
recording.advance()
casino.call("VoidHand", **recording.table)
recording.check()
# What a later server, an idle stream and a closed table send.
latest, table_id = recording.lines[-1], recording.table["table_id"]
recording.lines += [
    {"message": {"tableId": table_id, "cursor": "next", "events": {"events": [{"someFutureEvent": {}}]}}},
    {"message": {"heartbeat": {}}},
    {**latest, "cursor": "next"},
    {"message": {"tableId": table_id, "gone": {}}},
    {"table": None, "cursor": ""},
]
recording.save("trouble")
