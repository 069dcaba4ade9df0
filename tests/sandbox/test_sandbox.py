"""Every scenario and every kind of trouble. Usage: test_sandbox.py ADDRESS"""

import json
import sys
import unittest

import grpc
from client import RECORDINGS, Casino, Mirror, Player, Watcher, event_pb2, reason, table_pb2, table_service_pb2
from google.protobuf.json_format import ParseDict

casino = Casino(sys.argv.pop(1))

# Nothing waits, but for a player who is left to act.
INSTANT = {
    "turn_timeout": {"seconds": 600},
    "time_bank": {},
    "bot_delay": {},
    "run_out_pause": {},
    "hand_pause": {},
}
# Bots think for as long as they may, so that no hand ends during a test.
PATIENT = {**INSTANT, "bot_delay": {"seconds": 10}}
HEADS_UP = """
variant = "NT"
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [100, 300]
actions = ["d dh p1 AsAd", "d dh p2 ????", "p2 cbr 6", "p1 cbr 20", "p2 f"]
"""


def text(cards):
    return "".join("23456789TJQKA"[card.rank - 2] + "cdhs"[card.suit - 1] for card in cards)


def stacks(table):
    return [seat.stack for seat in table.seats]


def is_my_turn(table):
    return table.hand.turn.seat == 1


class Sandbox(unittest.TestCase):
    def watch(self, player, table_id):
        watcher = Watcher(player, table_id)
        self.addCleanup(watcher.close)
        return watcher

    def scenario(self, name):
        started = casino.call("StartScenario", scenario=f"SCENARIO_{name}", pacing=INSTANT)
        player = Player(casino, started)
        return player, self.watch(player, started.table_id)

    def finished(self, name):
        player, watcher = self.scenario(name)
        watcher.until(lambda table: table.hand.ended)
        return player, watcher

    def facing_a_raise(self):
        player, watcher = self.scenario("TIMEOUT")
        watcher.until(is_my_turn)
        return player, watcher

    def fold(self, player, watcher):
        turn_id = watcher.table.hand.turn.turn_id
        player.call("Act", table_id=watcher.table_id, turn_id=turn_id, kind="ACTION_KIND_FOLD")
        return watcher.until(lambda table: table.hand.ended)

    def snapshots(self, watcher):
        return sum(message.HasField("snapshot") for message in watcher.heard)

    def test_the_sandbox_is_announced(self):
        info = casino.call("GetServerInfo")
        self.assertTrue(info.sandbox)
        self.assertEqual((info.limits.calls_per_second, info.min_client_version), (0, "2.1"))

    def test_a_funded_player(self):
        player = Player(casino, casino.call("CreatePlayer", name="Ada", chips=-25))
        self.assertEqual(player.call("GetAccount").balance.wallet, -25)

    def test_split_pot(self):
        _, watcher = self.finished("SPLIT_POT")
        awards = [(award.seat, award.amount) for award in watcher.events("pot_awarded")]
        self.assertEqual(awards, [(1, 170), (2, 170)])

    def test_side_pots(self):
        _, watcher = self.finished("SIDE_POTS")
        awards = [(award.pot, award.seat, award.amount) for award in watcher.events("pot_awarded")]
        self.assertEqual(awards, [(1, 2, 600), (0, 1, 600)])
        self.assertEqual(stacks(watcher.table), [600, 600, 500])

    def test_royal_flush_is_marked_and_has_no_proof(self):
        player, watcher = self.finished("ROYAL_FLUSH")
        hand = watcher.table.hand
        self.assertEqual(hand.players[0].best_hand.description, "Royal flush")
        record = player.call("GetHand", hand_id=hand.hand_id, table_id=watcher.table_id).hand
        self.assertTrue(hand.scripted and record.summary.scripted and "_scripted = true" in record.phh)
        self.assertFalse(record.HasField("proof") or "_proof" in record.phh)

    def test_timeout(self):
        _, watcher = self.facing_a_raise()
        casino.call("AdvanceClock", table_id=watcher.table_id, duration={"seconds": 600})
        watcher.until(lambda _: watcher.events("hand_ended"))
        fold, award = watcher.events("acted")[3], watcher.events("pot_awarded")[0]
        self.assertEqual((fold.seat, fold.kind, fold.timed_out), (1, table_pb2.ACTION_KIND_FOLD, True))
        self.assertEqual((award.seat, award.stack), (3, 1015))

    def test_jackpot_and_a_chosen_spin(self):
        started = casino.call("StartScenario", scenario="SCENARIO_JACKPOT")
        player = Player(casino, started)
        spin = player.call("Spin", machine_id=started.machine_id).spin
        self.assertEqual((spin.result.net, spin.result.wallet, spin.scripted), (7772, 17772, True))
        casino.call("SetNextSpin", player_id=player.id, machine_id="classic", symbol_ids=["cactus"] * 3)
        self.assertEqual(player.call("Spin", machine_id="classic").spin.result.net, -5005)
        self.assertFalse(player.call("Spin", machine_id="classic").spin.scripted)

    def tournament(self, name):
        """Starts a scenario, and gives a function that reads its tournament too."""
        started = casino.call("StartScenario", scenario=f"SCENARIO_TOURNAMENT_{name}", pacing=PATIENT)
        player = Player(casino, started)

        def view():
            return player.call("GetTournament", tournament_id=started.tournament_id).view

        self.assertEqual((view().my_entry.table_id, view().tournament.host_id), (started.table_id, player.id))
        self.assertTrue(view().progress.pauses)
        return player, self.watch(player, started.table_id), view

    def moved(self, player, watcher):
        """Waits for the player to be moved, and watches their next table."""
        watcher.until(lambda _: any(left.player_id == player.id for left in watcher.events("seat_left")))
        left = next(left for left in watcher.events("seat_left") if left.player_id == player.id)
        self.assertEqual(left.reason, event_pb2.LEAVE_REASON_MOVED)
        following = self.watch(player, left.next_table_id)
        following.until(lambda table: any(seat.player_id == player.id for seat in table.seats))
        return following

    def test_a_move_in_a_tournament(self):
        for _ in range(3):
            player, watcher, view = self.tournament("MOVE")
            following = self.moved(player, watcher)
            self.assertEqual((view().my_entry.table_id, view().progress.players_left), (following.table_id, 12))

    def test_the_final_table(self):
        player, watcher, view = self.tournament("FINAL_TABLE")
        table = self.moved(player, watcher).until(lambda table: table.hand.turn.seat)
        progress = view().progress
        self.assertEqual((len(table.seats), progress.players_left, progress.paid_places), (6, 6, 6))
        self.assertEqual((progress.hand_for_hand, progress.prize_pool), (False, 1800))

    def test_the_bubble_and_trouble_at_its_table(self):
        player, watcher, view = self.tournament("BUBBLE")
        seat = view().my_entry.seat
        casino.call("StackDeck", table_id=watcher.table_id, hole_cards={seat: "AsAh"})
        hand = watcher.until(lambda table: table.hand.turn.seat).hand
        self.assertEqual(text(next(each for each in hand.players if each.seat == seat).cards), "AsAh")
        progress = view().progress
        self.assertEqual((progress.players_left, progress.paid_places, progress.hand_for_hand), (7, 6, True))

        hand_id, built = hand.hand_id, watcher.table
        casino.call("ForceSnapshot", table_id=watcher.table_id)
        watcher.until(lambda table: table is not built)
        self.assertEqual(watcher.table.hand.hand_id, hand_id)
        casino.call("AdvanceClock", table_id=watcher.table_id, duration={"seconds": 3600})
        watcher.until(lambda _: watcher.events("hand_ended"))

    def test_a_voided_hand_in_a_tournament_is_dealt_again(self):
        player, watcher, view = self.tournament("FINAL_TABLE")
        watcher = self.moved(player, watcher)
        hand_id, before = watcher.until(lambda table: table.hand.turn.seat).hand.hand_id, view()
        casino.call("VoidHand", table_id=watcher.table_id)
        watcher.until(lambda table: table.hand.turn.seat and table.hand.hand_id != hand_id)
        self.assertEqual(watcher.events("hands_voided")[0].hand_ids, [hand_id])
        self.assertEqual(
            (view().my_entry, view().progress.hands_played), (before.my_entry, before.progress.hands_played)
        )

    def test_a_history_is_played_at_a_live_table(self):
        player = Player(casino, casino.call("CreatePlayer"))
        for seat in (0, 1, 2):
            opened = casino.call("PlayHand", phh=HEADS_UP, player_id=player.id, seat=seat, pacing=INSTANT)
            table = self.watch(player, opened.table_id).until(lambda table: table.hand.ended)
            self.assertEqual(stacks(table), [106, 294])

    def test_a_stacked_deck_and_a_scripted_bot(self):
        player = Player(casino, casino.call("CreatePlayer"))
        settings = {"seat_count": 2, "bot_count": 1, "pacing": INSTANT}
        table_id = player.call("CreateTable", settings=settings).table.table_id
        casino.call("StackDeck", table_id=table_id, hole_cards={1: "7d2c", 2: "A♠ ah"}, board="Ks Qd 9h 5c 3s")
        casino.call("ScriptBot", table_id=table_id, seat=1, actions=[{"kind": "ACTION_KIND_CALL"}] * 5)
        watcher = self.watch(player, table_id)
        watcher.catch_up()
        player.call("JoinTable", table_id=table_id)
        turn = watcher.until(lambda table: table.hand.turn.seat == 2).hand.turn
        player.call("Act", table_id=table_id, turn_id=turn.turn_id, kind="ACTION_KIND_ALL_IN")
        hand = watcher.until(lambda table: table.hand.ended).hand
        self.assertEqual(text(hand.board), "KsQd9h5c3s")
        self.assertEqual({text(each.cards): each.won for each in hand.players}, {"7d2c": 0, "AsAh": 2000})

    def test_a_cut_stream_resumes(self):
        player, watcher = self.facing_a_raise()
        casino.call("CutStreams", player_id=player.id)
        self.assertEqual(stacks(self.fold(player, watcher)), [995, 990, 1015])
        self.assertEqual((player.survived, self.snapshots(watcher)), (["STREAM_CUT"], 1))

    def test_a_dropped_reply_is_retried_and_charged_once(self):
        player, watcher = self.facing_a_raise()
        casino.call("DropNextReply", player_id=player.id, method="TopUp")
        player.call("GetAccount")
        self.assertEqual(player.survived, [])
        player.call("TopUp", table_id=watcher.table_id, amount=100)
        self.assertEqual(player.survived, ["REPLY_DROPPED"])
        self.assertEqual(player.call("GetAccount").balance.wallet, 8900)

    def test_an_expired_token_is_refreshed(self):
        player, watcher = self.facing_a_raise()
        casino.call("ExpireToken", player_id=player.id)
        self.assertEqual(stacks(self.fold(player, watcher)), [995, 990, 1015])
        self.assertEqual((player.survived, self.snapshots(watcher)), (["TOKEN_EXPIRED"] * 2, 1))

    def test_a_forced_snapshot_equals_the_events_before_it(self):
        _, watcher = self.facing_a_raise()
        built = watcher.table
        casino.call("ForceSnapshot", table_id=watcher.table_id)
        while self.snapshots(watcher) < 2:
            watcher.next()
        self.assertIsNot(watcher.table, built)
        self.assertEqual(watcher.table, built)

    def test_a_voided_hand_gives_the_bets_back(self):
        _, watcher = self.facing_a_raise()
        hand_id = watcher.table.hand.hand_id
        casino.call("VoidHand", table_id=watcher.table_id)
        table = watcher.until(lambda table: table.HasField("restore_time"))
        self.assertEqual(stacks(table), [1000, 1000, 1000])
        self.assertEqual(watcher.events("hands_voided")[0].hand_ids, [hand_id])
        watcher.until(lambda table: table.hand.number == 2)

    def test_mistakes_are_named(self):
        player_id = casino.call("CreatePlayer").player.player_id
        for method, fields, expected, words in [
            ("StackDeck", {"table_id": "main", "hole_cards": {1: "AsKd"}, "board": "As"}, "FIELD_INVALID", "As"),
            ("ScriptBot", {"table_id": "main", "seat": 9}, "NOT_A_BOT", "seat 9"),
            ("VoidHand", {"table_id": "nowhere"}, "TABLE_NOT_FOUND", "table"),
            ("CutStreams", {"player_id": "0" * 16}, "PLAYER_NOT_FOUND", "player"),
            ("PlayHand", {"player_id": player_id, "phh": HEADS_UP.replace("20", "7")}, "FIELD_INVALID", "p1 cbr 7"),
            ("SetNextSpin", {"player_id": player_id, "machine_id": "classic"}, "FIELD_INVALID", "symbol_ids"),
        ]:
            with self.subTest(method), self.assertRaises(grpc.RpcError) as caught:
                casino.call(method, **fields)
            self.assertEqual(reason(caught.exception), expected)
            self.assertIn(words, caught.exception.details())

    def test_the_recordings_give_their_states(self):
        paths = list(RECORDINGS.glob("*.jsonl"))
        self.assertTrue(paths)
        for path in paths:
            header, *lines = map(json.loads, path.read_text().splitlines())
            mirror = Mirror(header["viewerId"])
            for line in lines:
                if "message" in line:
                    message = table_service_pb2.WatchTablesResponse()
                    mirror.take_in(ParseDict(line["message"], message, ignore_unknown_fields=True))
                else:
                    table = line["table"] and ParseDict(line["table"], table_pb2.Table())
                    self.assertEqual((mirror.table, mirror.cursor), (table, line["cursor"]), path.name)


unittest.main()
