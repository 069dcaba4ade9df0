"""Two days at a casino. Everything ends on the first, and nothing on the second."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from . import accounts, house_games, poker, settings, tournaments
from .answers import Answers
from .rpc import Caller, Json, wait_for
from .server import PASSWORD, SECRET, Server, serve

# Long ago, so that whatever expires by the real clock has done so in every run of the test. It is
# a Sunday, so that a week ends too, and no scheduled tournament starts for 55 minutes.
FIRST_DAY = datetime(2026, 1, 4, 10, 5, tzinfo=UTC)


def record(croupier: Path, sample: Path, data: Path) -> Json:
    """Writes the settings files to `sample` and the databases to `data`, and gives answers.json."""
    settings.write(sample)
    with serve(croupier, sample, data, settings.FLAGS, FIRST_DAY) as server:
        ended = first_day(server)
    with serve(croupier, sample, data, settings.FLAGS, FIRST_DAY + timedelta(days=1)) as server:
        return second_day(server, ended)


def first_day(server: Server) -> list[str]:
    """Gives the tournaments that have ended."""
    first, second, third = (server.register(name) for name in ("First", "Second", "Third"))
    accounts.set_up_players(first, second, third)
    commitment = first.call("SlotsService/GetSeed")["seed"]["commitment"]
    first.call("SlotsService/Spin", machineId="classic", playerSeed="c2FtcGxl", commitment=commitment)
    first.call("SlotsService/RotateSeed")
    poker.play_raked_hand([first, second])
    ended = [tournaments.finished([first, second]), tournaments.cancelled(server.operator, first)]
    wait_for(lambda: not any(each.call("WalletService/GetBalance").get("stakes") for each in (first, second)))
    return ended


def second_day(server: Server, tournament_ids: list[str]) -> Json:
    first, second, third = (server.log_in(name) for name in ("First", "Second", "Renamed"))
    keyholder = accounts.administer(server.operator, first)
    cash_table = poker.stop_in_mid_hand([first, second], waiter=third)
    in_play, tournament_table = tournaments.in_mid_hand(server.operator, [first, second])
    registering = [tournaments.waiting_for_a_player(server.operator, first), tournaments.waiting_for_its_time(first)]
    house_games.stop_at_blackjack_turn(first)
    house_games.stop_with_roulette_bets_placed(first)
    match_id = stop_in_mid_match(first)

    def ask_all() -> list[Json]:
        answers = Answers(first, keyholder)
        ask_accounts(answers, first)
        ask_histories(answers)
        for table_id in (cash_table, tournament_table):
            answers.ask("TableService/GetTable", tableId=table_id)
        for table_id in (house_games.BLACKJACK, house_games.ROULETTE):
            answers.ask("HouseTableService/GetTable", tableId=table_id)
        for tournament_id in (*tournament_ids, in_play, *registering):
            answers.ask("TournamentService/GetTournament", tournamentId=tournament_id)
        answers.ask("TournamentService/ListStandings", tournamentId=tournament_ids[0])
        answers.ask("ArcadeService/GetMatch", matchId=match_id)
        return answers.recorded

    # Results reach the ledger, the boards and the feed in the background.
    quiet_from = server.now_ms() + 5000
    wait_for(lambda: server.now_ms() > quiet_from)
    recorded = wait_for(lambda: once if (once := ask_all()) == ask_all() else None)
    credentials = {"password": PASSWORD, "secret": SECRET, "key": keyholder.token}
    return {"time_ms": server.now_ms(), **credentials, "flags": settings.FLAGS, "answers": recorded}


def stop_in_mid_match(player: Caller) -> str:
    made = player.call("ArcadeService/CreateMatch", gameId="tic-tac-toe", computers=[{}], firstSeat=2)
    match_id = made["match"]["matchId"]
    wait_for(lambda: player.call("ArcadeService/GetMatch", matchId=match_id)["match"].get("grid", {}).get("marks"))
    return match_id


def ask_accounts(answers: Answers, first: Caller) -> None:
    for rpc in ("AccountService/GetAccount", "WalletService/ListStatementEntries", "FriendService/GetFriends"):
        answers.ask(rpc)
    answers.ask("PeopleService/GetPlayer", playerId=first.player_id)
    answers.ask("LeaderboardService/ListStandings", board={"game": "holdem", "ranked": True})
    for period in ("PERIOD_DAY", "PERIOD_WEEK"):
        board = {"game": "holdem", "period": period, "ranked": period == "PERIOD_DAY", "time": FIRST_DAY.isoformat()}
        answers.ask("LeaderboardService/ListStandings", board=board)
    for rpc in ("KeyService/ListKeys", "AdminService/ListAdminActions", "ModerationService/ListAbuseReports"):
        answers.ask_with_key(rpc)
    # A turn that is waiting may be announced again after a start.
    kinds = ["PLAYER_RENAMED", "ROUND_SETTLED", "CHIPS_GRANTED", "FRIEND_REQUESTED", "INVITATION_SENT", "REPORT_FILED"]
    answers.ask_with_key("EventService/WatchEvents", kinds=[f"EVENT_KIND_{kind}" for kind in kinds])


def ask_histories(answers: Answers) -> None:
    hands = answers.ask("TableService/ListHands")["hands"]
    for field in ("rake", "tournamentId"):
        answers.ask("TableService/GetHand", handId=[hand for hand in hands if field in hand][-1]["handId"])
    for game in ("GAME_BLACKJACK", "GAME_ROULETTE"):
        rounds = answers.ask("HouseTableService/ListRounds", game=game)["rounds"]
        answers.ask("HouseTableService/GetRound", game=game, roundId=rounds[-1]["roundId"])
    # The seed in use is not asked for, as the slots service replaces it in a restored database.
    answers.ask("SlotsService/ListSpins")
