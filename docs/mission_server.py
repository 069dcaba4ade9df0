"""A studio's server that pays each player once for a mission, however often it is stopped.

Set it up as docs/operators/studio-servers.md says. Its key needs the scopes `events` and `grants`.
"""

import os
import sqlite3
import sys
import time
from pathlib import Path

import grpc
from croupier.accounts.v1 import admin_pb2, admin_pb2_grpc
from croupier.events.v1 import events_pb2, events_pb2_grpc

MISSION, ROUNDS, REWARD = "three-rounds", 3, 500
AUTH = [("authorization", f"Bearer {os.environ['CROUPIER_KEY'].strip()}")]
TEMPORARY = ("UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED", "RESOURCE_EXHAUSTED", "UNKNOWN", "INTERNAL")
SCHEMA = """CREATE TABLE IF NOT EXISTS feed (id INTEGER PRIMARY KEY, cursor TEXT);
CREATE TABLE IF NOT EXISTS rounds (player_id TEXT, event_id TEXT, PRIMARY KEY (player_id, event_id));"""


def pay(channel: grpc.Channel, player_id: str) -> None:
    """The request id is the same each time, so the casino pays only the first time."""
    request = admin_pb2.AdjustChipsRequest(player=player_id, amount=REWARD, reason=f"Mission: play {ROUNDS} rounds")
    request.request_id = f"mission/{MISSION}/{player_id}"
    try:
        admin_pb2_grpc.AdminServiceStub(channel).AdjustChips(request, metadata=AUTH, timeout=10)
    except grpc.RpcError as error:
        if error.code() != grpc.StatusCode.FAILED_PRECONDITION:
            raise
        print(f"Not paid: {player_id}: {error.details()}", file=sys.stderr)  # A deleted account, or a full wallet.


def count(db: sqlite3.Connection, player_id: str, event_id: str) -> bool:
    """Counts a round, unless it has been counted. Gives whether it completes the mission."""
    (played,) = db.execute("SELECT count(*) FROM rounds WHERE player_id = ?", [player_id]).fetchone()
    if played >= ROUNDS:
        return False
    added = db.execute("INSERT OR IGNORE INTO rounds VALUES (?, ?)", [player_id, event_id]).rowcount
    return played + added == ROUNDS


def follow(channel: grpc.Channel, db: sqlite3.Connection) -> None:
    (cursor,) = db.execute("SELECT cursor FROM feed").fetchone() or ("",)
    request = events_pb2.WatchEventsRequest(cursor=cursor, kinds=[events_pb2.EVENT_KIND_ROUND_SETTLED])
    # The timeout ends a stream whose connection has died in silence.
    for message in events_pb2_grpc.EventServiceStub(channel).WatchEvents(request, metadata=AUTH, timeout=120):
        with db:  # One transaction: progress and the cursor are saved together, and only after any reward.
            for event in message.events:
                for result in event.round_settled.results:
                    if event.round_settled.ranked and count(db, result.player_id, event.event_id):
                        pay(channel, result.player_id)
            db.execute("INSERT OR REPLACE INTO feed VALUES (1, ?)", [message.cursor])


if __name__ == "__main__":
    address, db = sys.argv[1], sqlite3.connect(sys.argv[2])
    db.executescript(SCHEMA)
    tls = grpc.ssl_channel_credentials(Path(sys.argv[3]).read_bytes()) if sys.argv[3:] else None
    channel = grpc.secure_channel(address, tls) if tls else grpc.insecure_channel(address)
    while True:
        try:
            follow(channel, db)
        except grpc.RpcError as error:
            if error.code().name not in TEMPORARY:
                sys.exit(f"Stopped: {error.details()}")  # Such as a revoked key, or an expired cursor.
        time.sleep(1)
