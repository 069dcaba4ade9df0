import type { TableSummary } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino } from "../casino";
import { useAllowed } from "../features";
import { useStore } from "../hooks";
import { go, roomPath } from "../route";
import { approach } from "../table/approach";
import { Seats } from "../table/seats";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { MaintenanceBanner } from "../ui/maintenance";
import { Empty, JoinByCode, Loading, Title } from "../ui/parts";
import { BuyIn, PlayNow } from "./buy-in";
import { NewTable } from "./new-table";
import { Colluding, rakeRate, stakes } from "./stakes";

function Row({ row, onSit }: { row: TableSummary; onSit: () => void }) {
  const { tableId, settings, freeSeats, waiting } = row;
  const open = useStore(casino.tables.open).find((table) => table.id === tableId);
  const mine = open?.seat ?? open?.waiter;
  const rake = rakeRate(settings?.rake);
  const [busy, run] = useAction();
  const queue = async () => {
    await casino.api.tables.joinWaitingList({ tableId });
    go(`table/${tableId}`);
  };
  return (
    <li className="entry">
      <div className="grow">
        <h2>
          <bdi>{settings?.name}</bdi>
        </h2>
        <p className="row wrap muted small">
          <Seats row={row} /> {stakes(settings)}
          {rake && ` · ${rake}`}
          {waiting > 0 && ` · ${t.poker.waitingCount(waiting)}`}
        </p>
        <Colluding settings={settings} />
      </div>
      <div className="row wrap">
        <a className="button" href={`#/table/${tableId}`}>
          {mine ? t.poker.return : t.poker.watch}
        </a>
        {!mine && (
          <Button
            className="accent"
            disabled={busy}
            onClick={freeSeats > 0 ? onSit : () => run(queue)}
          >
            {freeSeats > 0 ? t.poker.sit : t.poker.queue}
          </Button>
        )}
      </div>
    </li>
  );
}

export function Lobby() {
  const tables = useStore(casino.tables.lobby)?.tables;
  const [dialog, setDialog] = useState<"new" | "quick" | TableSummary>();
  const mayOpen = useAllowed()("player-tables");
  const onClose = () => setDialog(undefined);
  const [busy, run] = useAction();
  return (
    <div className="page">
      <Title text={t.poker.title} />
      <MaintenanceBanner news={tables?.[0]?.maintenance?.message} />
      <div className="row wrap">
        <button className="primary" disabled={!tables} onClick={() => setDialog("quick")}>
          {t.poker.playNow}
        </button>
        {mayOpen && <button onClick={() => setDialog("new")}>{t.poker.openTable}</button>}
        <JoinByCode
          busy={busy}
          onJoin={(code) => run(async () => approach(await casino.tables.watchInvite(code)))}
        />
      </div>
      {!tables ? (
        <Loading />
      ) : tables.length === 0 ? (
        <Empty>
          {t.poker.noTables} {mayOpen && t.poker.whyNotOpen}
        </Empty>
      ) : (
        <ul className="list" aria-label={t.poker.tables}>
          {tables.map((row) => (
            <Row key={row.tableId} row={row} onSit={() => setDialog(row)} />
          ))}
        </ul>
      )}
      {dialog === "new" && <NewTable onClose={onClose} />}
      {dialog === "quick" && <PlayNow tables={tables ?? []} onClose={onClose} />}
      {typeof dialog === "object" && dialog.settings && (
        <BuyIn
          settings={dialog.settings}
          where={{ tableId: dialog.tableId }}
          onSeated={(table) => go(roomPath("table", table))}
          onClose={onClose}
        />
      )}
    </div>
  );
}
