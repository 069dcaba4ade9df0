"""Replays PHH hands in PokerKit, and compares its payouts with each hand's `finishing_stacks`.

Standard input holds the hands, each followed by a line `---`; the argument says how many. Prints a
JSON tally. Fails unless every difference is one of PokerKit's known departures from the rulebook.
"""

import json
import sys
import warnings
from collections import Counter
from collections.abc import Iterator

from pokerkit import HandHistory, Pot, State

AGREED = "agreed"
UNEXPLAINED = "unexplained"
# The departures must not be able to excuse an engine that is simply wrong.
LEAST_AGREEMENT = 0.85


def read_hands() -> Iterator[str]:
    lines: list[str] = []
    for line in sys.stdin:
        if line == "---\n":
            yield "".join(lines)
            lines.clear()
        else:
            lines.append(line)


def has_short_blind(state: State) -> bool:
    """Whether the blind that sets the price and the first turn was not posted in full."""
    blinds = state.blinds_or_straddles[:: -1 if state.player_count == 2 else 1]
    largest = max(blinds)
    return state.get_effective_blind_or_straddle(blinds.index(largest)) < largest


def betting_departure(state: State, action: str, fixed_limit: bool) -> str | None:
    """Why PokerKit may refuse `action` here, although the rulebook allows it."""
    words = action.split()
    if words[1:2] != ["cbr"] or words[0] != f"p{state.actor_index + 1}":
        return None
    if state.can_complete_bet_or_raise_to(int(words[2])):
        return None
    if state.completion_betting_or_raising_count == 4 and fixed_limit:
        return "fixed_limit_cap"
    all_in = any(bet and not stack for bet, stack in zip(state.bets, state.stacks))
    return "raise_after_short_all_in" if all_in else None


def split_by_the_rulebook(stacks: list[int], pots: list[Pot], end: State) -> list[int]:
    """Pays PokerKit's pots to PokerKit's winners, each pot on its own and odd chips one each."""
    stacks = list(stacks)
    for pot in pots:
        hands = {i: end.get_hand(i, 0, 0) for i in pot.player_indices if end.statuses[i]}
        winners = [i for i, hand in hands.items() if hand == max(hands.values())]
        share, odd = divmod(pot.amount, len(winners))
        for rank, winner in enumerate(winners):
            stacks[winner] += share + (rank < odd)
    return stacks


def judge(hand: HandHistory) -> str:
    """Follows PokerKit's own iterator, which inserts checks and folds until an action fits.

    Only one insertion counts as agreement: a check by the last player with chips.
    """
    taken = 0
    had_turn = is_idle = False
    showdown: tuple[list[int], list[Pot]] | None = None
    try:
        for state, action in hand.state_actions:
            if action is not None:
                taken += 1
            elif had_turn and not is_idle:
                break
            if showdown is None and state.showdown_indices:
                showdown = list(state.stacks), list(state.pots)
            had_turn = state.actor_index is not None
            if had_turn and taken < len(hand.actions):
                able = sum(1 for live, stack in zip(state.statuses, state.stacks) if live and stack)
                is_idle = able == 1 and not state.checking_or_calling_amount
                departure = betting_departure(state, hand.actions[taken], hand.variant == "FT")
                if departure:
                    return departure
    except ValueError:
        pass
    finished = taken == len(hand.actions) and not state.status
    if finished and state.stacks == hand.finishing_stacks:
        return AGREED
    if finished and showdown and split_by_the_rulebook(*showdown, state) == hand.finishing_stacks:
        return "odd_chips"
    return "short_blind" if has_short_blind(state) else UNEXPLAINED


def main() -> int:
    warnings.filterwarnings("ignore", "There is no reason for this player to fold")
    tally: Counter[str] = Counter({AGREED: 0, UNEXPLAINED: 0})
    for text in read_hands():
        verdict = judge(HandHistory.loads(text))
        tally[verdict] += 1
        if verdict == UNEXPLAINED and tally[verdict] <= 3:
            print(f"PokerKit disagrees with this hand:\n{text}", file=sys.stderr)
    hands = tally.total()
    print(json.dumps({"hands": hands, **tally}))
    agrees = not tally[UNEXPLAINED] and tally[AGREED] >= LEAST_AGREEMENT * hands
    return 0 if agrees and hands == int(sys.argv[1]) else 1


if __name__ == "__main__":
    sys.exit(main())
