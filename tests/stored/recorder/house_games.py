"""Blackjack and roulette."""

from .rpc import Caller, Json, wait_for

BLACKJACK, ROULETTE = "blackjack-slow", "roulette-slow"


def current_round(player: Caller, table_id: str) -> Json:
    table = player.call("HouseTableService/GetTable", tableId=table_id)["table"]
    return table.get("blackjack") or table.get("roulette") or {}


def stop_at_blackjack_turn(player: Caller) -> None:
    """Stands through the first round, and stops at a turn of a later one."""
    player.call("HouseTableService/JoinTable", tableId=BLACKJACK, buyIn=500)
    rounds_dealt = 0

    def step() -> bool:
        nonlocal rounds_dealt
        now = current_round(player, BLACKJACK)
        if now.get("phase") == "PHASE_BETTING" and not now.get("players"):
            bet = {"amount": 10, "entropy": "c2FtcGxl"}
            player.call("BlackjackService/PlaceBet", tableId=BLACKJACK, roundId=now["roundId"], **bet)
            rounds_dealt += 1
        elif turn := now.get("turn"):
            if rounds_dealt > 1:
                return True
            action = "ACTION_STAND" if "ACTION_STAND" in turn["legalActions"] else "ACTION_DECLINE_INSURANCE"
            move = {"roundId": now["roundId"], "turnId": turn["turnId"], "action": action}
            player.call("BlackjackService/Act", tableId=BLACKJACK, **move)
        return False

    wait_for(step)


def stop_with_roulette_bets_placed(player: Caller) -> None:
    """Plays one round, and bets on the next."""
    player.call("HouseTableService/JoinTable", tableId=ROULETTE, buyIn=100)

    def open_round() -> str | None:
        now = current_round(player, ROULETTE)
        return None if "result" in now or "bettors" in now else now.get("roundId")

    bets = [{"spotId": "red", "amount": 10}, {"spotId": "17", "amount": 1}]
    for finish in (True, False):
        round_id = wait_for(open_round)
        player.call("RouletteService/PlaceBets", tableId=ROULETTE, roundId=round_id, bets=bets, finish=finish)
