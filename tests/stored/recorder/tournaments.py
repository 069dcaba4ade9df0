"""A tournament at each stage."""

from collections.abc import Sequence

import grpc

from . import poker
from .rpc import Caller, Json, wait_for

SIT_AND_GO = {"buyIn": 100, "levels": [{"smallBlind": 5, "bigBlind": 10}], "levelDuration": "3600s"}


def view(player: Caller, tournament_id: str) -> Json:
    return player.call("TournamentService/GetTournament", tournamentId=tournament_id)["view"]


def schedule(operator: Caller, repeat: bool = False, **settings: object) -> str:
    settings = SIT_AND_GO | {"fee": 10, "pacing": poker.PACING} | settings
    made = operator.call("TournamentAdminService/ScheduleTournament", settings=settings, repeat=repeat)
    return made["view"]["tournament"]["tournamentId"]


def register(players: Sequence[Caller], tournament_id: str) -> None:
    for player in players:
        player.call("TournamentService/Register", tournamentId=tournament_id)


def finished(players: Sequence[Caller]) -> str:
    """A player's own. The blinds put both stacks in at once."""
    settings = SIT_AND_GO | {"name": "Finished", "maxEntries": 2, "startingStack": 100, "pacing": poker.PACING}
    settings |= {"levels": [{"smallBlind": 100, "bigBlind": 100}]}
    made = players[0].call("TournamentService/CreateTournament", settings=settings)["view"]["tournament"]
    tournament_id = made["tournamentId"]
    for player in players:
        player.call("TournamentService/Register", tournamentId=tournament_id, inviteCode=made["inviteCode"])
    wait_for(lambda: all(view(player, tournament_id)["myEntry"].get("settled") for player in players))
    return tournament_id


def cancelled(operator: Caller, player: Caller) -> str:
    tournament_id = schedule(operator, name="Cancelled")
    register([player], tournament_id)
    operator.call("TournamentAdminService/CancelTournament", tournamentId=tournament_id, reason="A mistake")
    wait_for(lambda: view(player, tournament_id)["myEntry"].get("settled"))
    return tournament_id


def waiting_for_a_player(operator: Caller, player: Caller) -> str:
    """Of an operator's series."""
    tournament_id = schedule(operator, repeat=True, name="Registering", maxEntries=2)
    register([player], tournament_id)
    return tournament_id


def waiting_for_its_time(player: Caller) -> str:
    """Of the file's hourly series."""
    listed = (each["tournament"] for each in player.call("TournamentService/ListTournaments")["tournaments"])
    tournament_id = next(each["tournamentId"] for each in listed if each["settings"]["name"] == "Hourly")
    register([player], tournament_id)
    return tournament_id


def is_open(player: Caller, table_id: str) -> bool:
    """An entry names its table a moment before the room exists."""
    try:
        return "table" in player.call("TableService/GetTable", tableId=table_id)
    except grpc.RpcError as error:
        if error.code() != grpc.StatusCode.NOT_FOUND:
            raise
        return False


def in_mid_hand(operator: Caller, players: Sequence[Caller]) -> tuple[str, str]:
    """Gives the tournament, which also has a bot, and its table."""
    tournament_id = schedule(operator, name="In play", maxEntries=3, fillWithBots=True, botLevel="BOT_LEVEL_BEGINNER")
    # Or bots would fill it after the first entry.
    operator.call("TournamentAdminService/PauseTournament", tournamentId=tournament_id)
    register(players, tournament_id)
    operator.call("TournamentAdminService/ResumeTournament", tournamentId=tournament_id)
    table_id = wait_for(lambda: view(players[0], tournament_id)["myEntry"].get("tableId"))
    wait_for(lambda: is_open(players[0], table_id))
    poker.play_until(players, table_id, poker.is_second_flop)
    return tournament_id, table_id
