import type { Seed } from "@croupier/sdk/slots";
import { useState } from "react";

import { casino } from "../casino";
import { useQuery } from "../hooks";
import { go } from "../route";
import { t } from "../text";
import { Pager, usePages } from "../ui/pager";
import { Empty, Loaded, Segments, Title } from "../ui/parts";
import { playedSpins, SpinRow } from "./history";
import { Cabinet } from "./machine";
import { Odds } from "./odds";
import { SeedPanel } from "./seed";

const words = t.slots;
const api = casino.api.slots;

export function Slots({ machineId }: { machineId: string }) {
  const pages = usePages();
  const offer = useQuery(() => api.listMachines({ pageSize: 100 }));
  const history = useQuery(() => playedSpins(pages.token), pages.token);
  const seed = useQuery(() => api.getSeed({}));
  const [revealed, setRevealed] = useState<Seed>();
  const reload = () => [history, seed].forEach((query) => query.reload());
  const reveal = async (commitment: Uint8Array) => {
    setRevealed((await casino.slots.revealSeed(commitment)).revealed);
    reload();
  };
  const machines = offer.data?.machines ?? [];
  const find = (id: string) => machines.find((each) => each.machineId === id);
  const machine = find(machineId || "classic") ?? machines[0];
  return (
    <div className="page wide slots">
      <Title text={t.menu.screens.slots.title}>
        {machine && machines.length > 1 && (
          <Segments
            label={words.machine}
            options={machines.map((each) => [each.machineId, words.nameOf(each)])}
            value={machine.machineId}
            onChange={(id) => go(`slots/${id}`)}
          />
        )}
      </Title>
      <Loaded query={offer}>
        {() =>
          !machine ? (
            <Empty>{words.none}</Empty>
          ) : (
            <div className="columns">
              <div className="stack">
                <Cabinet
                  key={machine.version}
                  machine={machine}
                  onDone={reload}
                  onChanged={offer.reload}
                />
                <Loaded query={history}>
                  {({ spins, next }) =>
                    (spins.length > 0 || pages.token) && (
                      <section className="panel stack">
                        <h2>{words.history}</h2>
                        <ul className="stack spins">
                          {spins.map((spin) => (
                            <SpinRow
                              key={spin.spinId}
                              spin={spin}
                              machine={find(spin.machineId)}
                              reveal={reveal}
                            />
                          ))}
                        </ul>
                        <Pager pages={pages} next={next} />
                      </section>
                    )
                  }
                </Loaded>
              </div>
              <div className="stack">
                <Odds machine={machine} />
                <Loaded query={seed}>
                  {({ seed }) =>
                    seed && <SeedPanel seed={seed} revealed={revealed} reveal={reveal} />
                  }
                </Loaded>
              </div>
            </div>
          )
        }
      </Loaded>
    </div>
  );
}
