"""Poker at cash tables."""

from collections.abc import Callable, Sequence

from .rpc import Caller, Json, wait_for
from .settings import INVITE_CODE

# People have ten minutes for a turn, and nothing else takes any time.
PACING = {"turnTimeout": "600s", "botDelay": "0s", "runOutPause": "0s", "handPause": "0s"}


def play_until(players: Sequence[Caller], table_id: str, done: Callable[[Json], bool]) -> None:
    """Checks or calls until `done` holds of the hand, at a person's turn."""

    def step() -> bool:
        hand = players[0].call("TableService/GetTable", tableId=table_id)["table"].get("hand", {})
        turn = hand.get("turn", {})
        waiting = {each["playerId"] for each in hand.get("players", ()) if each["seat"] == turn.get("seat")}
        for player in players:
            if player.player_id in waiting:
                if done(hand):
                    return True
                kind = "ACTION_KIND_CALL" if "callAmount" in turn else "ACTION_KIND_CHECK"
                player.call("TableService/Act", tableId=table_id, turnId=turn["turnId"], kind=kind)
        return False

    wait_for(step)


def is_second_flop(hand: Json) -> bool:
    return int(hand["number"]) >= 2 and len(hand.get("board", ())) == 3


def play_raked_hand(players: Sequence[Caller]) -> None:
    """At a house table, which the players then leave."""
    for player in players:
        player.call("TableService/JoinTable", tableId="raked", inviteCode=INVITE_CODE)
    play_until(players, "raked", lambda hand: int(hand["number"]) == 2)
    for player in players:
        player.call("TableService/LeaveTable", tableId="raked")


def stop_in_mid_hand(players: Sequence[Caller], waiter: Caller) -> str:
    """Gives a player's full table, with a master bot and a waiting list."""
    host = players[0]
    settings = {"bigBlind": 2, "seatCount": 3, "inviteOnly": True, "allowHints": True, "pacing": PACING}
    created = host.call("TableService/CreateTable", settings=settings)
    table_id, code = created["table"]["tableId"], created["inviteCode"]
    for player in players:
        player.call("TableService/JoinTable", tableId=table_id, inviteCode=code, buyIn=400)
    host.call("TableService/AddBot", tableId=table_id, level="BOT_LEVEL_MASTER")
    host.call("TableService/SetAutoTopUp", tableId=table_id, autoTopUp={"upTo": 100, "below": 50})
    waiter.call("TableService/JoinWaitingList", tableId=table_id, inviteCode=code)
    players[1].call("TableService/SendChat", tableId=table_id, text="Good luck")
    players[1].call("TableService/SendEmote", tableId=table_id, emote="EMOTE_WAVE")
    venue = {"game": "holdem", "id": table_id}
    host.call("FriendService/InviteFriend", playerId=players[1].player_id, venue=venue, inviteCode=code)
    play_until(players, table_id, is_second_flop)
    return table_id
