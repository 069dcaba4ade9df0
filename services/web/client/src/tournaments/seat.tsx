// The player's own table in a tournament, whichever it is, and then their result.

import type { LiveTable } from "@croupier/sdk";
import { EntryState, type TournamentView } from "@croupier/sdk/tournaments";
import { useEffect, useState } from "react";

import { classes } from "../format";
import { useStore } from "../hooks";
import { swapTo } from "../route";
import { isMine } from "../table/news";
import { t } from "../text";
import { Icon } from "../ui/icon";
import { Loading, Title } from "../ui/parts";
import { entryText, nameOf, pagePath } from "./describe";
import { EntryButton } from "./entering";
import { Following } from "./following";
import { arrivals } from "./my-tournaments";
import type { Shown } from "./status";
import { TournamentRoom } from "./table";

const words = t.tournaments;
/** How long the last hand at a table stays on screen once the player has left it. */
const LINGER_MS = 3000;
const NEWS_MS = 10_000;

/** The table to show. One that the player has left stays a moment, and until there is another. */
function useShownTable({ tournament, view }: Shown): LiveTable | undefined {
  const own = useStore(tournament.table);
  const [shown, setShown] = useState(own);
  const [lingered, setLingered] = useState<LiveTable>();
  const hasLeft = shown !== undefined && shown !== own;
  useEffect(() => {
    if (!hasLeft) return;
    const timer = setTimeout(() => setLingered(shown), shown.get()?.hand ? LINGER_MS : 0);
    return () => clearTimeout(timer);
  }, [shown, hasLeft]);
  const isNextKnown = own !== undefined || view.myEntry?.state !== EntryState.PLAYING;
  if (shown !== own && (!shown || lingered === shown) && isNextKnown) setShown(own);
  return shown;
}

function Seated({ tournament, view, table }: Shown & { table: LiveTable }) {
  const state = useStore(table);
  const isOwn = useStore(tournament.table) === table;
  const [isFresh, setFresh] = useState(true);
  const [hasMoved, setMoved] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => {
      arrivals.delete(table);
      setFresh(false);
    }, NEWS_MS);
    return () => clearTimeout(timer);
  }, [table]);
  useEffect(
    () =>
      table.onEvent(({ kind }) => {
        if (kind.case === "seatLeft" && isMine(kind.value)) setMoved(!!kind.value.nextTableId);
      }),
    [table],
  );
  if (!state) return <Loading />;
  const isPlaying = view.myEntry?.state === EntryState.PLAYING;
  const parting = hasMoved ? words.moving : isPlaying ? words.finding : entryText(view)[0];
  return (
    <TournamentRoom
      {...{ tournament, view, table, state }}
      news={isOwn && isFresh ? arrivals.get(table) : undefined}
      aside={isOwn ? undefined : parting}
    />
  );
}

function Result({ view }: { view: TournamentView }) {
  const [headline, ...more] = entryText(view);
  const { place, prize = 0n } = view.myEntry ?? {};
  return (
    <div className="page narrow">
      <Title text={nameOf(view)} back="tournaments" />
      <section className={classes("panel stack placing", (prize > 0 || place === 1) && "paid")}>
        <Icon name="trophy" />
        <div role="status" className="stack">
          <h2>{headline}</h2>
          {more.map((line) => (
            <p key={line}>{line}</p>
          ))}
        </div>
        <EntryButton view={view} />
      </section>
      <a className="button" href={`#/${pagePath(view)}`}>
        {words.details}
      </a>
      <a className="button" href="#/hands">
        {t.poker.myHands}
      </a>
      <a className="button" href="#/tournaments">
        {words.toLobby}
      </a>
    </div>
  );
}

function OwnSeat({ tournament, view }: Shown) {
  const table = useShownTable({ tournament, view });
  const state = view.myEntry?.state;
  const hasPlayed = state === EntryState.OUT || state === EntryState.FINISHED;
  const page = table || hasPlayed || state === EntryState.PLAYING ? "" : pagePath(view);
  useEffect(() => {
    if (page) swapTo(page);
  }, [page]);
  if (table) return <Seated key={keyOf(table)} {...{ tournament, view, table }} />;
  return hasPlayed ? <Result view={view} /> : <Loading />;
}

const keys = new WeakMap<LiveTable, number>();
let lastKey = 0;

/** A table that was lost comes back with the same id, so its id will not do. */
function keyOf(table: LiveTable): number {
  if (!keys.has(table)) keys.set(table, ++lastKey);
  return keys.get(table) ?? 0;
}

export function SeatScreen({ id }: { id: string }) {
  return (
    <Following id={id}>{(tournament, view) => <OwnSeat {...{ tournament, view }} />}</Following>
  );
}
