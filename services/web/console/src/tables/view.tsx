// A live table, drawn with the client's own felts.

import { Felt as BlackjackFelt } from "@client/blackjack/felt";
import { chips, classes } from "@client/format";
import { Ball } from "@client/house/ball";
import { Felt as PokerFelt } from "@client/poker/felt";
import type { Line } from "@client/table/log";
import { t } from "@client/text";
import type { Round } from "@croupier/sdk/roulette";
import type { Seat } from "@croupier/sdk/tables";
import { useEffect, useRef } from "react";

import { Change } from "../players/statement";
import { DataTable } from "../ui/data-table";
import { PlayerLink } from "../ui/links";
import { type AnyTable, isPoker } from "./spectate";

const OUTSIDE_SPOTS = new Map(Object.entries(t.house.spots));
/** How near the end the reader must be for the log to follow new lines, in pixels. */
const FOLLOW_WITHIN = 120;

function Roulette({ round, seats }: { round?: Round; seats: Seat[] }) {
  const { result, earlierResults = [], bettors = [] } = round ?? {};
  const bets = bettors.flatMap(({ playerId, bets }) =>
    bets.map((bet) => ({
      ...bet,
      who: seats.find((each) => each.playerId === playerId) ?? { playerId },
    })),
  );
  return (
    <div className="stack wheel-view" role="group" aria-label="The wheel">
      <p className="row centred call">
        {result ? (
          <>
            The ball landed on <Ball pocket={result} />
          </>
        ) : round ? (
          "Bets are open"
        ) : (
          "Nobody is playing"
        )}
      </p>
      {earlierResults.length > 0 && (
        <p className="row wrap centred">
          Earlier, newest first
          {earlierResults.map((pocket, index) => (
            <Ball key={index} pocket={pocket} />
          ))}
        </p>
      )}
      <DataTable
        label="Bets"
        rows={bets}
        columns={[
          { title: "Player", cell: ({ who }) => <PlayerLink who={who} /> },
          {
            title: "Bet",
            cell: ({ spotId }) => OUTSIDE_SPOTS.get(spotId) ?? spotId.replaceAll("-", ", "),
          },
          { title: "Chips", kind: "number", cell: ({ amount }) => chips(amount) },
          { title: "Result", kind: "number", cell: ({ net }) => result && <Change amount={net} /> },
        ]}
      />
    </div>
  );
}

export function TableView({ table }: { table: AnyTable }) {
  if (isPoker(table))
    return (
      <PokerFelt table={table} viewerId="" flights={[]}>
        <p className="caption">No hand is being played</p>
      </PokerFelt>
    );
  const { settings, round, seats } = table;
  if (!settings?.blackjack)
    return <Roulette round={round.case === "roulette" ? round.value : undefined} seats={seats} />;
  return (
    <BlackjackFelt
      state={table}
      settings={settings}
      rules={settings.blackjack}
      round={round.case === "blackjack" ? round.value : undefined}
      bubbles={[]}
    />
  );
}

export function TableLog({ log }: { log: Line[] }) {
  const list = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useEffect(() => {
    if (following.current) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [log]);
  return (
    <div
      ref={list}
      className="log"
      role="log"
      aria-label="Chat and play"
      tabIndex={0}
      onScroll={({ currentTarget: box }) =>
        (following.current = box.scrollHeight - box.scrollTop - box.clientHeight < FOLLOW_WITHIN)
      }
    >
      {log.length === 0 && <p>What is said and played from now on appears here.</p>}
      {log.map(({ id, text, speaker, heading }) => (
        <p key={id} className={classes(speaker && "said", heading && "heading")}>
          <PlayerLink who={speaker} /> <bdi>{text}</bdi>
        </p>
      ))}
    </div>
  );
}
