"""A poker bot that plays over gRPC, with nothing but grpcio and the generated stubs.

    pip install grpcio grpcio-tools
    mkdir stubs && python -m grpc_tools.protoc -Iproto --python_out=stubs --grpc_python_out=stubs \
        proto/croupier/{accounts,cards,tables}/v1/*.proto
    PYTHONPATH=stubs python docs/outside_bot.py 127.0.0.1:7777 --hands 10
"""

import argparse

import grpc
from croupier.accounts.v1 import account_pb2, account_pb2_grpc
from croupier.cards.v1 import cards_pb2
from croupier.tables.v1 import table_pb2, table_service_pb2 as rpc, table_service_pb2_grpc


def decide(hand: table_pb2.Hand) -> tuple[int, int]:
    """Bets two pair or better, calls with a pair or at a good price, and otherwise gives up."""
    turn = hand.turn
    category = next(p for p in hand.players if p.seat == turn.seat).best_hand.category
    if category >= cards_pb2.HAND_CATEGORY_TWO_PAIR and turn.min_amount:
        amount = min(max(hand.total_pot, turn.min_amount), turn.max_amount)
        return table_pb2.ACTION_KIND_RAISE, amount
    if not turn.call_amount:
        return table_pb2.ACTION_KIND_CHECK, 0
    if category >= cards_pb2.HAND_CATEGORY_PAIR or 2 * turn.call_amount <= hand.total_pot:
        return table_pb2.ACTION_KIND_CALL, 0
    return table_pb2.ACTION_KIND_FOLD, 0


def play(channel: grpc.Channel, hands: int) -> None:
    guest = account_pb2_grpc.AccountServiceStub(channel).CreateGuest(account_pb2.CreateGuestRequest())
    auth = [("authorization", f"Bearer {guest.session.access_token}")]
    tables = table_service_pb2_grpc.TableServiceStub(channel)

    pacing = table_pb2.Pacing(bot_delay={}, run_out_pause={}, hand_pause={})  # No pauses.
    settings = table_pb2.Settings(bot_count=3, invite_only=True, pacing=pacing)
    table_id = tables.CreateTable(rpc.CreateTableRequest(settings=settings), metadata=auth).table.table_id
    seat = tables.JoinTable(rpc.JoinTableRequest(table_id=table_id), metadata=auth).seat

    # The stream only says when to look. A faster bot would apply its events to the first snapshot.
    played = 0
    watch = rpc.WatchTablesRequest(tables=[rpc.WatchedTable(table_id=table_id)])
    for message in tables.WatchTables(watch, metadata=auth):
        played += sum(event.HasField("hand_ended") for event in message.events.events)
        table = tables.GetTable(rpc.GetTableRequest(table_id=table_id), metadata=auth).table
        own = next(s for s in table.seats if s.seat == seat)
        if played >= hands or own.status == table_pb2.SEAT_STATUS_BUSTED:
            break
        if table.hand.turn.seat == seat:
            kind, amount = decide(table.hand)
            action = rpc.ActRequest(table_id=table_id, turn_id=table.hand.turn.turn_id, kind=kind, amount=amount)
            tables.Act(action, metadata=auth)

    tables.LeaveTable(rpc.LeaveTableRequest(table_id=table_id), metadata=auth)
    print(f"Played {played} hands, and left with {own.stack} chips")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Plays Hold'em against three of the house's bots.")
    parser.add_argument("address", help="such as 127.0.0.1:7777")
    parser.add_argument("--hands", type=int, default=10)
    arguments = parser.parse_args()
    with grpc.insecure_channel(arguments.address) as connection:
        play(connection, arguments.hands)
