"""A client made from the protos and docs/front-end/clients.md alone, with stock grpcio."""

import sys
import tempfile
import time
import uuid
from importlib import import_module
from pathlib import Path

import grpc
import grpc_tools
from google.rpc import error_details_pb2, status_pb2
from grpc_tools import protoc

PROTO = Path(__file__).resolve().parents[2] / "proto"
RECORDINGS = PROTO.parent / "tests" / "recordings"

generated = tempfile.TemporaryDirectory()
includes = [f"-I{PROTO}", f"-I{Path(grpc_tools.__file__).parent / '_proto'}"]
outputs = [f"--python_out={generated.name}", f"--grpc_python_out={generated.name}"]
assert protoc.main(["protoc", *includes, *outputs, *map(str, PROTO.rglob("*.proto"))]) == 0
sys.path.insert(0, generated.name)

from croupier.tables.v1 import event_pb2, table_pb2, table_service_pb2

DEADLINE = 60
STALE_TOKEN = ("TOKEN_EXPIRED", "TOKEN_INVALID")
MODULES = [
    ".".join(path.relative_to(PROTO).with_suffix("").parts) for path in sorted(PROTO.rglob("*.proto"), reverse=True)
]
SERVICES = [
    (messages, getattr(import_module(f"{messages.__name__}_grpc"), f"{service}Stub"))
    for messages in (import_module(f"{name}_pb2") for name in MODULES)
    for service in messages.DESCRIPTOR.services_by_name
]


def detail(error, wanted):
    """Fills in `wanted` if the error has one."""
    trailers = dict(error.trailing_metadata() or ())
    for each in status_pb2.Status.FromString(trailers.get("grpc-status-details-bin", b"")).details:
        each.Unpack(wanted)
    return wanted


def reason(error):
    return detail(error, error_details_pb2.ErrorInfo()).reason


class Casino:
    def __init__(self, address):
        self.channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])

    def rpc(self, method):
        """The RPC with this name, and the class of its request."""
        module, stub = next(pair for pair in SERVICES if hasattr(pair[0], f"{method}Request"))
        return getattr(stub(self.channel), method), getattr(module, f"{method}Request")

    def call(self, method, /, **fields):
        rpc, request = self.rpc(method)
        return rpc(request(**fields), timeout=DEADLINE)


class Player:
    def __init__(self, casino, created):
        self.casino, self.id, self.session = casino, created.player.player_id, created.session
        self.survived = []

    def headers(self):
        return [("authorization", f"Bearer {self.session.access_token}")]

    def recover(self, error):
        """Readies another try, or raises the error. A real client would also back off."""
        self.survived.append(reason(error))
        assert len(self.survived) < 20
        if reason(error) in STALE_TOKEN:
            self.session = self.casino.call("RefreshSession", refresh_token=self.session.refresh_token).session
        elif (retry := detail(error, error_details_pb2.RetryInfo())).HasField("retry_delay"):
            time.sleep(retry.retry_delay.ToMilliseconds() / 1000)
        elif error.code() != grpc.StatusCode.UNAVAILABLE:
            raise error

    def call(self, method, /, **fields):
        rpc, request = self.casino.rpc(method)
        if "request_id" in request.DESCRIPTOR.fields_by_name:
            fields["request_id"] = str(uuid.uuid4())
        while True:
            try:
                return rpc(request(**fields), metadata=self.headers(), timeout=DEADLINE)
            except grpc.RpcError as error:
                self.recover(error)


class Mirror:
    """One table, as a viewer's messages describe it."""

    def __init__(self, viewer_id):
        self.viewer_id, self.table, self.cursor = viewer_id, None, ""

    def take_in(self, message):
        self.cursor = message.cursor or self.cursor
        match message.WhichOneof("kind"):
            case "snapshot":
                self.table = table_pb2.Table()
                self.table.CopyFrom(message.snapshot)
            case "gone":
                self.table, self.cursor = None, ""
            case "events":
                for event in message.events.events:
                    if kind := event.WhichOneof("kind"):
                        self.apply(kind, getattr(event, kind))

    def apply(self, kind, event):
        table, hand = self.table, self.table.hand
        number = getattr(event, "seat", 0)
        seat = next((seat for seat in table.seats if seat.seat == number), None)
        player = next((player for player in hand.players if player.seat == number), None)
        match kind:
            case "seat_taken":
                table.seats.append(event)
                table.seats.sort(key=lambda seat: seat.seat)
            case "seat_changed":
                seat.CopyFrom(event)
            case "seat_left":
                table.seats.remove(seat)
                if event.player_id == self.viewer_id:
                    table.ClearField("choices")
            case "choices_changed":
                table.choices.CopyFrom(event)
            case "settings_changed":
                table.settings.CopyFrom(event)
            case "maintenance_changed":
                table.ClearField("maintenance")
                if event.HasField("maintenance"):
                    table.maintenance.CopyFrom(event.maintenance)
            case "deck_sealed":
                table.next_commitment = event.commitment
            case "hand_started":
                hand.CopyFrom(event)
            case "acted":
                seat.stack, hand.total_pot = event.stack, event.total_pot
                player.bet, player.all_in, player.last_action = event.bet, event.all_in, event.kind
                player.folded |= event.kind == table_pb2.ACTION_KIND_FOLD
                hand.ClearField("turn")
            case "cards_dealt":
                player.cards.extend(event.cards)
            case "best_hand_changed":
                player.best_hand.CopyFrom(event.best_hand)
            case "turn_started":
                hand.turn.CopyFrom(event)
            case "bet_returned":
                seat.stack, hand.total_pot = event.stack, event.total_pot
                player.bet, player.all_in = event.bet, False
            case "bets_collected" | "pots_changed":
                del hand.pots[:]
                hand.pots.extend(event.pots)
                for each in hand.players if kind == "bets_collected" else ():
                    each.bet = 0
            case "board_dealt":
                hand.board.extend(event.cards)
                hand.street = event.street
                for each in hand.players:
                    each.ClearField("last_action")
            case "cards_shown":
                del player.cards[:]
                player.cards.extend(event.cards)
                player.best_hand.CopyFrom(event.best_hand)
                player.shown = True
            case "cards_mucked":
                player.folded = True
            case "pot_awarded":
                seat.stack = event.stack
                player.won += event.amount
            case "hand_ended":
                hand.ended, hand.total_pot, hand.rake = True, 0, event.rake
                del hand.pots[:]
                for each in hand.players:
                    each.all_in = False
            case "hand_cleared":
                table.ClearField("hand")
            case "hands_voided":
                table.ClearField("hand")
                table.restore_time.CopyFrom(event.restore_time)


class Watcher(Mirror):
    """A mirror that is fed by a stream, which it opens again whenever it ends."""

    def __init__(self, player, table_id):
        super().__init__(player.id)
        self.player, self.table_id, self.stream, self.heard = player, table_id, None, []

    def next(self):
        while True:
            if self.stream is None:
                rpc, request = self.player.casino.rpc("WatchTables")
                tables = [{"table_id": self.table_id, "cursor": self.cursor}]
                self.stream = rpc(request(tables=tables), metadata=self.player.headers(), timeout=DEADLINE)
            try:
                message = next(self.stream)
            except grpc.RpcError as error:
                self.stream = None
                self.player.recover(error)
                continue
            self.take_in(message)
            self.heard.append(message)
            return message

    def until(self, holds):
        while self.table is None or not holds(self.table):
            self.next()
        return self.table

    def catch_up(self):
        """Reconnects, and reads all that has happened so far."""
        self.close()
        while not self.next().HasField("caught_up"):
            pass

    def close(self):
        if self.stream is not None:
            self.stream.cancel()
        self.stream = None

    def events(self, kind):
        events = (event for message in self.heard for event in message.events.events)
        return [getattr(event, kind) for event in events if event.HasField(kind)]
