import type { Check } from "@croupier/sdk";
import type { Line, Machine, Spin } from "@croupier/sdk/slots";
import { useState } from "react";

import { casino } from "../casino";
import { chips, percent, signed, tone } from "../format";
import { useQuery, useStore } from "../hooks";
import { go } from "../route";
import { suspense } from "../ui/header";
import { CheckMark, Empty, Loaded, Segments, Stat, Title } from "../ui/parts";
import { useAction } from "../ui/toasts";
import { Cabinet } from "./machine";
import { SymbolArt } from "./symbols";

const RECENT_SPINS = 5;

function Symbols({ ids, machine }: { ids: string[]; machine?: Machine }) {
  return (
    <span className="symbols">
      {ids.map((id, index) => (
        <SymbolArt
          key={index}
          symbol={
            machine?.symbols.find(({ symbolId }) => symbolId === id) ?? {
              symbolId: id,
              name: id,
              icon: "",
            }
          }
        />
      ))}
    </span>
  );
}

/** One way to make a line. */
function example({ symbolIds, count, mixed }: Line): string[] {
  return Array.from(
    { length: count },
    (_, index) => symbolIds[mixed ? index % symbolIds.length : 0] ?? "",
  );
}

function Odds({ machine }: { machine: Machine }) {
  const { odds, lines } = machine;
  if (!odds) return null;
  return (
    <section className="panel stack">
      <h2>The odds</h2>
      <dl className="stats">
        <Stat label="Average spin" value={signed(odds.expectedNet)} tone={tone(odds.expectedNet)} />
        <Stat label="Spins that win" value={percent(odds.winProbability)} />
        <Stat label="Return" value={percent(odds.returnToPlayer)} />
      </dl>
      <table className="pay-table">
        <caption className="muted small">Only the first line that matches counts.</caption>
        <thead>
          <tr>
            <th>Line</th>
            <th className="number">Pays</th>
            <th className="number">Chance</th>
          </tr>
        </thead>
        <tbody>
          {lines.map((line) => (
            <tr key={line.lineId}>
              <td>
                <span className="row">
                  <span aria-hidden className="example">
                    <Symbols ids={example(line)} machine={machine} />
                  </span>
                  {line.name}
                </span>
              </td>
              <td className={`number ${line.pays < 0 ? "loss" : ""}`}>{chips(line.pays)}</td>
              <td className="number muted">
                {line.ways > 0
                  ? `1 in ${chips(Math.round((10 * Number(odds.outcomes)) / Number(line.ways)) / 10)}`
                  : "Never"}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function SpinRow({ spin, machine }: { spin: Spin; machine?: Machine }) {
  const [check, setCheck] = useState<Check>();
  const [busy, run] = useAction();
  const turning = useStore(suspense);
  const { reels = [], net = 0n } = spin.result ?? {};
  return (
    <li className="row">
      <Symbols ids={reels.map((reel) => reel.symbolId)} machine={machine} />
      <b className={`grow ${tone(net)}`}>{signed(net)}</b>
      <span aria-live="polite">
        {check ? (
          <CheckMark check={check} of="Spin" />
        ) : (
          <button
            disabled={busy || turning}
            onClick={() => run(() => casino.slots.verify(spin).then(setCheck))}
          >
            Verify
          </button>
        )}
      </span>
    </li>
  );
}

export function Slots({ machineId }: { machineId: string }) {
  const { slots } = casino.api;
  const offer = useQuery(() => slots.listMachines({ pageSize: 100 }));
  const history = useQuery(() => slots.listSpins({ pageSize: RECENT_SPINS }));
  const machines = offer.data?.machines ?? [];
  const machine =
    machines.find((each) => each.machineId === (machineId || "classic")) ?? machines[0];
  const spins = history.data?.spins.filter((spin) => spin.result) ?? [];
  return (
    <div className="page wide">
      <Title text="Slots">
        {machine && machines.length > 1 && (
          <Segments
            label="Machine"
            options={machines.map((each) => [each.machineId, each.name])}
            value={machine.machineId}
            onChange={(id) => go(`slots/${id}`)}
          />
        )}
      </Title>
      <Loaded query={offer}>
        {() =>
          !machine ? (
            <Empty>This casino has no slot machines.</Empty>
          ) : (
            <div className="columns">
              <div className="stack">
                <Cabinet
                  key={machine.version}
                  machine={machine}
                  onSpun={history.reload}
                  onChanged={offer.reload}
                />
                {spins.length > 0 && (
                  <section className="panel stack">
                    <h2>Your last spins</h2>
                    <ul className="stack spins">
                      {spins.map((spin) => (
                        <SpinRow
                          key={spin.spinId}
                          spin={spin}
                          machine={machines.find((each) => each.machineId === spin.machineId)}
                        />
                      ))}
                    </ul>
                  </section>
                )}
              </div>
              <Odds machine={machine} />
            </div>
          )
        }
      </Loaded>
    </div>
  );
}
