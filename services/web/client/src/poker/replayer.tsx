import { replay, toHex } from "@croupier/sdk";
import type { HandRecord } from "@croupier/sdk/tables";
import { useEffect, useMemo, useState } from "react";

import { casino } from "../casino";
import { chips } from "../format";
import { useKeys, useQuery } from "../hooks";
import { IconButton } from "../ui/icon";
import { CheckMark, Dialog, Loaded, Title } from "../ui/parts";
import { Felt, type Flight, flightsOf } from "./felt";
import { narrate } from "./narrate";

const STEP_MS = 1100;

/** A step for each event that can be put into words, with the chips that moved since the last. */
function stepsOf(record: HandRecord) {
  const frames = replay(record);
  let flights: Flight[] = [];
  const steps = frames.flatMap(({ event, table }, index) => {
    flights = [...flights, ...flightsOf(event, frames[index - 1]?.table.hand)];
    const text = narrate(event, table);
    return text ? [{ table, text, flights: flights.splice(0) }] : [];
  });
  const [last, end] = [steps.at(-1), frames.at(-1)];
  if (last && end) last.table = end.table;
  return steps;
}

function Player({ record }: { record: HandRecord }) {
  const steps = useMemo(() => stepsOf(record), [record]);
  const check = useMemo(() => casino.tables.verify(record), [record]);
  const [{ index, playing }, setPosition] = useState({ index: 0, playing: true });
  const [explaining, setExplaining] = useState(false);
  const last = steps.length - 1;
  const running = playing && index < last;
  useEffect(() => {
    if (!running) return;
    const timer = setTimeout(() => setPosition({ index: index + 1, playing: true }), STEP_MS);
    return () => clearTimeout(timer);
  }, [index, running]);
  const seek = (to: number) =>
    setPosition({ index: Math.max(0, Math.min(last, to)), playing: false });
  useKeys({ arrowleft: () => seek(index - 1), arrowright: () => seek(index + 1) });

  const step = steps[index];
  const { summary, proof, phh } = record;
  return (
    <div className="room replay">
      <div className="play">
        <Title
          text={`Hand ${chips(summary?.number ?? 0)}`}
          detail={summary?.tableName}
          back="hands"
        >
          <button className="bare" onClick={() => setExplaining(true)}>
            <CheckMark check={check} of="Deal" />
          </button>
        </Title>
        {step && (
          <Felt
            table={step.table}
            viewerId={casino.session.player.get()?.playerId ?? ""}
            flights={step.flights}
          />
        )}
        <section className="actions" aria-label="Replay">
          <div className="row status">
            <p className="grow" role="status">
              {step?.text}
            </p>
          </div>
          <div className="row">
            <IconButton
              icon="back"
              label="Step back"
              disabled={index === 0}
              onClick={() => seek(index - 1)}
            />
            <IconButton
              icon={running ? "pause" : "play"}
              label={running ? "Pause" : "Play"}
              className="primary"
              onClick={() => setPosition({ index: index === last ? 0 : index, playing: !running })}
            />
            <IconButton
              icon="next"
              label="Step forward"
              disabled={index === last}
              onClick={() => seek(index + 1)}
            />
            <input
              className="grow"
              type="range"
              aria-label="Position in the hand"
              max={last}
              value={index}
              onChange={(event) => seek(event.target.valueAsNumber)}
            />
          </div>
        </section>
      </div>
      {explaining && (
        <Dialog title="The proof of this deal" onClose={() => setExplaining(false)}>
          <p>{check.message} Your browser worked this out itself.</p>
          <p className="muted small">
            The sealed deck’s commitment: <code>{proof && toHex(proof.commitment)}</code>
          </p>
          <p className="muted small">
            It says nothing of cards that you did not see, nor of who else may have looked at them.
          </p>
          <a
            className="button"
            download={`hand-${summary?.handId ?? ""}.phh`}
            href={`data:application/toml,${encodeURIComponent(phh)}`}
          >
            Download the hand and its proof
          </a>
        </Dialog>
      )}
    </div>
  );
}

export function Replayer({ handId, tableId }: { handId: string; tableId: string }) {
  const query = useQuery(() => casino.api.tables.getHand({ handId, tableId }));
  return <Loaded query={query}>{({ hand }) => hand && <Player record={hand} />}</Loaded>;
}
