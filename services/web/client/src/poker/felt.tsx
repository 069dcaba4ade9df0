import { sameCard } from "@croupier/sdk";
import type { Card } from "@croupier/sdk/cards";
import type { Event, Hand, Seat, Table } from "@croupier/sdk/tables";
import type { ReactNode } from "react";

import { chips, classes } from "../format";
import { PlayingCard, shortName } from "../table/card";
import type { Bubble } from "../table/emotes";
import { Stack } from "../table/stack";
import { t } from "../text";
import { at, BOARD, places, POT } from "./layout";
import { SeatView } from "./seat";

/** Chips on their way to or from the pot. */
export interface Flight {
  key: string;
  seat: number;
  amount: bigint;
  won: boolean;
}

/** The chips that `event` moves, given the hand just before it. */
export function flightsOf({ kind }: Event, before: Hand | undefined): Flight[] {
  const key = [before?.handId, before?.street].join();
  if (kind.case === "potAwarded") {
    const { seat, pot, amount } = kind.value;
    return [{ key: [key, "won", seat, pot].join(), seat, amount, won: true }];
  }
  const betting = kind.case === "betsCollected" ? (before?.players ?? []) : [];
  return betting
    .filter(({ bet }) => bet > 0)
    .map(({ seat, bet }) => ({ key: [key, seat].join(), seat, amount: bet, won: false }));
}

interface Props {
  table: Table;
  viewerId: string;
  flights: Flight[];
  /** Offers the free seats. */
  onSit?: (seat: number) => void;
  /** Makes the other players' seats buttons. */
  onPick?: (seat: Seat) => void;
  bubbles?: Bubble[];
  /** Shown in the middle while there is no hand. */
  children?: ReactNode;
}

/** Draws a table's state, live or replayed. */
export function Felt({
  table: { seats, hand, settings },
  viewerId,
  flights,
  onSit,
  onPick,
  bubbles = [],
  children,
}: Props) {
  // The record of a hand does not say how many seats its table had.
  const count =
    settings?.seatCount ?? Math.max(2, hand?.buttonSeat ?? 0, ...seats.map(({ seat }) => seat));
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  const place = places(count, seats.find((seat) => seat.playerId === viewerId)?.seat ?? 1);

  // With side pots there are several winners, and the best of them holds the main pot.
  const [best] = (hand?.players ?? [])
    .filter(({ won, shown }) => won > 0 && shown)
    .sort((a, b) => (b.bestHand?.strength ?? 0) - (a.bestHand?.strength ?? 0));
  const showdown =
    hand?.players.filter(({ folded, shown }) => shown || !folded).length !== 1 ||
    hand.board.length === 5;
  const winning = showdown ? best?.bestHand : undefined;
  const markAmong = (five?: Card[]) => (card: Card) =>
    winning && (five?.some((each) => sameCard(each, card)) ? "winning" : "spare");
  const middle = hand?.pots.reduce((sum, pot) => sum + pot.amount, 0n) ?? 0n;

  return (
    <div className="felt-frame">
      <div className="felt" role="group" aria-label={t.play.table}>
        <div className="cloth" />
        {hand && hand.totalPot > 0 && (
          <div className="at pot" style={at(POT)}>
            {middle > 0 && <Stack amount={middle} />}
            <span>
              {t.play.pot} <b>{chips(hand.totalPot)}</b>
            </span>
          </div>
        )}
        {hand && hand.rake > 0 && (
          <div className="at pot" style={at(POT)}>
            <span>
              {t.play.rake} <b>{chips(hand.rake)}</b>
            </span>
          </div>
        )}
        <div className="at middle" style={at(BOARD)}>
          {hand ? (
            <div className="board" role="group" aria-label={t.play.board} key={hand.handId}>
              {hand.board.map((card) => (
                <PlayingCard
                  key={shortName(card)}
                  card={card}
                  mark={markAmong(winning?.bestCards)(card)}
                />
              ))}
              {Array.from({ length: 5 - hand.board.length }, (_, index) => (
                <span key={index} className="card slot" />
              ))}
            </div>
          ) : (
            children
          )}
          {winning && <p className="caption strong">{t.cards.hand(winning)}</p>}
          {hand && hand.pots.length > 1 && !winning && (
            <p className="caption">
              {hand.pots
                .map((pot, i) => `${i ? t.play.sidePot : t.play.mainPot} ${chips(pot.amount)}`)
                .join(" · ")}
            </p>
          )}
        </div>
        {numbers.map((number) => {
          const seat = seats.find((each) => each.seat === number);
          const player = hand?.players.find(
            (each) => each.playerId === seat?.playerId && each.seat === number,
          );
          if (!seat) {
            return onSit ? (
              <button
                key={number}
                className="at free"
                style={at(place(number).seat)}
                aria-label={t.play.sitIn(number)}
                onClick={() => onSit(number)}
              >
                {t.play.sit}
              </button>
            ) : (
              settings && <span key={number} className="at free" style={at(place(number).seat)} />
            );
          }
          const holdsBest = player?.won && player.bestHand?.strength === winning?.strength;
          return (
            <SeatView
              key={number}
              seat={seat}
              hand={hand}
              player={player}
              own={seat.playerId === viewerId}
              point={place(number).seat}
              onPick={onPick}
              bubble={bubbles.findLast((each) => each.seat === number)?.text}
              mark={
                player?.won && !holdsBest
                  ? () => undefined
                  : markAmong(holdsBest ? player.bestHand?.bestCards : [])
              }
            />
          );
        })}
        {hand?.players
          .filter(({ bet }) => bet > 0)
          .map(({ seat, bet, playerId }) => (
            <div
              key={[seat, bet].join()}
              className={classes("at bet", playerId === viewerId && "own")}
              style={at(place(seat).bet, place(seat).seat)}
              aria-hidden
            >
              <Stack amount={bet} />
              <b>{chips(bet)}</b>
            </div>
          ))}
        {hand && (
          <span className="at dealer" style={at(place(hand.buttonSeat).button)} aria-hidden>
            {t.play.dealer}
          </span>
        )}
        {flights.map(({ key, seat, amount, won }) => (
          <div
            key={key}
            className={`at flight ${won ? "won" : ""}`}
            style={won ? at(place(seat).seat, POT) : at(POT, place(seat).bet)}
            aria-hidden
          >
            <Stack amount={amount} />
          </div>
        ))}
      </div>
    </div>
  );
}
