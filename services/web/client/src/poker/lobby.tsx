import type { LiveTable } from "@croupier/sdk";
import type { TableSummary } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino } from "../casino";
import { useStore } from "../hooks";
import { go, roomPath } from "../route";
import { Empty, JoinByCode, Loading, Title } from "../ui/parts";
import { useAction } from "../ui/toasts";
import { NewTable, stakes } from "./dialogs";
import { MyTables } from "./my-tables";

function Seats({ row: { people, bots, settings } }: { row: TableSummary }) {
  const count = settings?.seatCount ?? 0;
  return (
    <span
      className="dots"
      role="img"
      aria-label={`${people} people and ${bots} bots in ${count} seats`}
      title={`${people} people, ${bots} bots`}
    >
      {Array.from({ length: count }, (_, i) => (
        <i key={i} className={i < people ? "person" : i < people + bots ? "bot" : ""} />
      ))}
    </span>
  );
}

export function Lobby() {
  const lobby = useStore(casino.tables.lobby);
  const open = useStore(casino.tables.open);
  const [creating, setCreating] = useState(false);
  const [busy, run] = useAction();
  const enter = (join: () => Promise<LiveTable>) =>
    run(async () => go(roomPath("table", await join())));
  return (
    <div className="page">
      <Title text="Texas Hold’em" />
      <MyTables />
      <div className="row wrap">
        <button
          className="primary"
          disabled={busy}
          onClick={() => enter(() => casino.tables.quickJoin())}
        >
          Play now
        </button>
        <button onClick={() => setCreating(true)}>Open a table</button>
        <JoinByCode
          busy={busy}
          onJoin={(inviteCode) => enter(() => casino.tables.join({ inviteCode }))}
        />
      </div>
      {!lobby ? (
        <Loading />
      ) : lobby.tables.length === 0 ? (
        <Empty>No table is open. Why not open one?</Empty>
      ) : (
        <ul className="list" aria-label="Tables">
          {lobby.tables.map((row) => {
            const { tableId, settings, freeSeats } = row;
            const seated = open.some((table) => table.id === tableId && table.seat);
            return (
              <li key={tableId}>
                <div className="grow">
                  <h2>
                    <bdi>{settings?.name}</bdi>
                  </h2>
                  <p className="row wrap muted small">
                    <Seats row={row} /> {stakes(settings)}
                  </p>
                </div>
                <a className="button" href={`#/table/${tableId}`}>
                  {seated ? "Return" : "Watch"}
                </a>
                {!seated && (
                  <button
                    className="accent"
                    disabled={busy || freeSeats === 0}
                    onClick={() => enter(() => casino.tables.join({ tableId }))}
                  >
                    {freeSeats === 0 ? "Full" : "Sit"}
                  </button>
                )}
              </li>
            );
          })}
        </ul>
      )}
      {creating && <NewTable onClose={() => setCreating(false)} />}
    </div>
  );
}
