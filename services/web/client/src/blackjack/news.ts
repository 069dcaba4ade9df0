// A blackjack table's play, as lines for its log and as sounds.

import type { LiveBlackjack } from "@croupier/sdk";
import { type Hand, Phase, type Round } from "@croupier/sdk/blackjack";
import type { Table } from "@croupier/sdk/house";

import { chips } from "../format";
import { nameAt, pathOf } from "../house/games";
import { afterSuspense } from "../house/suspense";
import { isShowing } from "../route";
import { play } from "../sound";
import { shortName } from "../table/card";
import { write } from "../table/log";
import { isMine } from "../table/news";
import { t } from "../text";
import { wordFor } from "../text/language";
import { revealMs, totalOf } from "./hand";

const words = t.blackjack;

function inWords(hand: Hand, isOver = false): string {
  return `${hand.cards.map(shortName).join(" ")} (${totalOf(hand, isOver).toLowerCase()})`;
}

/** What has happened in a round since it was as `before`, up to the dealer's turn. */
function narrate(state: Table, round: Round, before: Round | undefined): string[] {
  const deeds = round.decisions
    .slice(before?.decisions.length)
    .map(({ seat, action, automatic }) =>
      words.decided(nameAt(state, seat), wordFor(words.deeds, action) ?? "", automatic),
    );
  const holdings = round.players.flatMap(({ seat, hands }) => {
    const known = before?.players.find((each) => each.seat === seat)?.hands ?? [];
    const faces = ({ cards }: Hand) => cards.map(shortName).join();
    return hands
      .filter(
        (hand, index) =>
          hand.cards.length > 1 && (!known[index] || faces(known[index]) !== faces(hand)),
      )
      .map((hand) => words.holds(nameAt(state, seat), inWords(hand)));
  });
  return [...deeds, ...holdings];
}

function writeEnd(table: LiveBlackjack, state: Table, { dealer, players }: Round): void {
  if (dealer) write(table, { text: words.holds(words.dealer, inWords(dealer, true)) });
  for (const { seat, net } of players) {
    const text = t.house.result(nameAt(state, seat), Number(net), chips(net < 0 ? -net : net));
    write(table, { text });
  }
}

export function followBlackjack(table: LiveBlackjack): void {
  let last: Round | undefined;
  table.onSnapshot(() => (last = table.round));
  table.onEvent(({ kind }, { state, live }) => {
    if (kind.case !== "blackjackChanged") return;
    const round = kind.value;
    const before = last?.roundId === round.roundId ? last : undefined;
    last = round;
    const audible = live && isShowing(pathOf(table));
    const own = round.players.find(isMine);
    const [upcard] = round.dealer?.cards ?? [];
    if (upcard && !before?.dealer?.cards.length)
      write(table, { text: words.dealerShows(shortName(upcard)), heading: true });
    for (const text of narrate(state, round, before)) write(table, { text });

    if (audible && (upcard ?? round.players.length > 0)) play(upcard ? "card" : "chips");
    // A player who is looking at the table needs no call for each card of their own hand.
    const isNewTurn = own && round.turn?.seat === own.seat && before?.turn?.seat !== own.seat;
    if (live && isNewTurn && (!audible || round.players.length > 1)) play("turn");
    if (round.phase !== Phase.ENDED || before?.phase === Phase.ENDED) return;
    afterSuspense(audible ? revealMs(round.dealer) : 0, () => {
      writeEnd(table, state, round);
      if (audible && own && own.net > 0) play("win");
    });
  });
}
