import { replay, toHex } from "@croupier/sdk";
import { ActionKind, type HandRecord } from "@croupier/sdk/tables";
import { useEffect, useMemo, useState } from "react";

import { casino } from "../casino";
import { chips } from "../format";
import { useKeys, useQuery } from "../hooks";
import { lastGame } from "../route";
import { t } from "../text";
import { seatPath, shownName } from "../tournaments/describe";
import { Dialog } from "../ui/dialog";
import { IconButton } from "../ui/icon";
import { CheckMark, Loaded, Title } from "../ui/parts";
import { Felt, type Flight, flightsOf } from "./felt";
import { narrate } from "./narrate";
import { Review } from "./review";

const STEP_MS = 1100;
/** Long enough to read what the master would have done. */
const DECISION_MS = 4000;

/** A step for each event that can be put into words, with the chips that moved since the last. */
function stepsOf(record: HandRecord) {
  const frames = replay(record);
  let flights: Flight[] = [];
  const steps = frames.flatMap(({ event, table }, index) => {
    flights = [...flights, ...flightsOf(event, frames[index - 1]?.table.hand)];
    const text = narrate(event, table);
    // A record has no turns, so the price of a call is known only where it was paid.
    const acted = event.kind.case === "acted" ? event.kind.value : undefined;
    const toCall = acted?.kind === ActionKind.CALL ? acted.amount : undefined;
    return text ? [{ table, text, eventIndex: index, toCall, flights: flights.splice(0) }] : [];
  });
  const [last, end] = [steps.at(-1), frames.at(-1)];
  if (last && end) last.table = end.table;
  return steps;
}

/** Plays a hand back. For staff, `seenBy` is the player whose record it is, and there is no review. */
export function Player(props: { record: HandRecord; back: string; seenBy?: string }) {
  const { record, back, seenBy } = props;
  const steps = useMemo(() => stepsOf(record), [record]);
  const check = useMemo(() => casino.tables.verify(record), [record]);
  const [{ index, playing }, setPosition] = useState({ index: 0, playing: true });
  const [explaining, setExplaining] = useState(false);
  const review = useQuery(async () => (seenBy ? [] : casino.tables.review(record)));
  const turns = steps.map((step) =>
    review.data?.find((turn) => turn.eventIndex === step.eventIndex),
  );
  const decisions = turns.flatMap((turn, at) => (turn ? [at] : []));
  const stayMs = turns[index] ? DECISION_MS : STEP_MS;
  const last = steps.length - 1;
  const running = playing && index < last;
  useEffect(() => {
    if (!running) return;
    const timer = setTimeout(() => setPosition({ index: index + 1, playing: true }), stayMs);
    return () => clearTimeout(timer);
  }, [index, running, stayMs]);
  const seek = (to: number) =>
    setPosition({ index: Math.max(0, Math.min(last, to)), playing: false });
  const jumpTo = (to?: number) => (to === undefined ? undefined : () => seek(to));
  const previous = jumpTo(decisions.findLast((at) => at < index));
  const next = jumpTo(decisions.find((at) => at > index));
  useKeys({
    arrowleft: () => seek(index - 1),
    arrowright: () => seek(index + 1),
    p: previous,
    n: next,
  });

  const step = steps[index];
  const { summary, proof, phh } = record;
  return (
    <div className="room replay">
      <Title
        text={t.play.hand(chips(summary?.number ?? 0))}
        detail={
          summary?.tournamentId
            ? `${shownName(summary.tableName)} · ${t.tournaments.tournamentChips}`
            : summary?.tableName
        }
        back={back}
      >
        <button className="bare" onClick={() => setExplaining(true)}>
          <CheckMark check={check} of="Deal" />
        </button>
      </Title>
      {step && (
        <Felt
          table={step.table}
          viewerId={seenBy ?? casino.session.player.get()?.playerId ?? ""}
          flights={step.flights}
        />
      )}
      <section className="actions" aria-label={t.poker.replay}>
        <div className="row status">
          {decisions.length > 0 && (
            <IconButton
              icon="skipBack"
              label={t.advice.previous}
              aria-keyshortcuts="p"
              aria-disabled={!previous}
              onClick={previous}
            />
          )}
          <p className="grow" role="status">
            {step?.text}
          </p>
          {decisions.length > 0 && (
            <IconButton
              icon="skipOn"
              label={t.advice.next}
              aria-keyshortcuts="n"
              aria-disabled={!next}
              onClick={next}
            />
          )}
        </div>
        <Review query={review} turn={turns[index]} toCall={step?.toCall} />
        <div className="row wrap">
          <IconButton
            icon="back"
            label={t.poker.stepBack}
            disabled={index === 0}
            onClick={() => seek(index - 1)}
          />
          <IconButton
            icon={running ? "pause" : "play"}
            label={running ? t.poker.pause : t.poker.play}
            className="primary"
            onClick={() => setPosition({ index: index === last ? 0 : index, playing: !running })}
          />
          <IconButton
            icon="next"
            label={t.poker.stepForward}
            disabled={index === last}
            onClick={() => seek(index + 1)}
          />
          <input
            className="grow"
            type="range"
            aria-label={t.poker.position}
            max={last}
            value={index}
            onChange={(event) => seek(event.target.valueAsNumber)}
          />
        </div>
      </section>
      {explaining && (
        <Dialog title={t.poker.proof} onClose={() => setExplaining(false)}>
          <p>
            {check.reason ? t.common.checkReasons[check.reason] : t.poker.verified}{" "}
            {t.poker.workedOut}
          </p>
          {!!proof?.commitment.length && (
            <>
              <p className="muted small">
                {t.poker.commitment} <code>{toHex(proof.commitment)}</code>
              </p>
              <p className="muted small">{t.poker.proofLimits}</p>
            </>
          )}
          <a
            className="button"
            download={`hand-${summary?.handId ?? ""}.phh`}
            href={`data:application/toml,${encodeURIComponent(phh)}`}
          >
            {t.poker.download}
          </a>
        </Dialog>
      )}
    </div>
  );
}

export function Replayer({ handId, tableId }: { handId: string; tableId: string }) {
  const query = useQuery(() => casino.api.tables.getHand({ handId, tableId }));
  const tables = [`table/${tableId}`, seatPath(query.data?.hand?.summary?.tournamentId ?? "")];
  const fromTable =
    tableId !== "" && tables.some((path) => !path.endsWith("/") && lastGame.get().startsWith(path));
  const back = fromTable ? lastGame.get() : "hands";
  return (
    <Loaded query={query}>{({ hand }) => hand && <Player record={hand} back={back} />}</Loaded>
  );
}
