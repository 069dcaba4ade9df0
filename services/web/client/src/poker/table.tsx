import type { LiveTable } from "@croupier/sdk";
import type { Settings, Table } from "@croupier/sdk/tables";
import { useEffect, useState } from "react";

import { casino } from "../casino";
import { useQuery, useStore } from "../hooks";
import { roomPath } from "../route";
import { approaching } from "../table/approach";
import { t } from "../text";
import { WatchedTable } from "../tournaments/table";
import { maintenanceText } from "../ui/explain";
import { Missing } from "../ui/missing";
import { Empty, Loaded, Loading } from "../ui/parts";
import { Actions, canDeal, hasRoom } from "./actions";
import { BuyIn, TopUp } from "./buy-in";
import { Pending } from "./leaving";
import { Options } from "./options";
import { PokerRoom } from "./room";
import { Colluding, rakeRate, stakes } from "./stakes";

type Open = "options" | "rebuy" | { sit: number } | undefined;

function Room({ table, state, settings }: { table: LiveTable; state: Table; settings: Settings }) {
  const [dialog, setDialog] = useState<Open>(
    approaching.get() === table.id && !table.seat && hasRoom(state) ? { sit: 0 } : undefined,
  );
  useEffect(() => approaching.set(""), []);
  const onClose = () => setDialog(undefined);
  const details = [stakes(settings), rakeRate(settings.rake)];
  return (
    <PokerRoom
      {...{ table, state }}
      title={settings.name}
      detail={details.filter((each) => each && each !== settings.name).join(" · ")}
      back="poker"
      onOptions={() => setDialog("options")}
      onSit={table.seat ? undefined : (sit) => setDialog({ sit })}
      remarks={
        <>
          <Colluding settings={settings} />
          {state.maintenance && <p className="banner">{maintenanceText(state.maintenance)}</p>}
          <Pending table={table} />
        </>
      }
      idle={
        <>
          {!state.maintenance && (
            <p className="caption">
              {canDeal(state) ? t.poker.shuffling : t.poker.waitingForPlayers}
            </p>
          )}
          {state.seats.length < 2 && table.inviteCode && (
            <button onClick={() => setDialog("options")}>{t.poker.invite}</button>
          )}
        </>
      }
      actions={
        <Actions {...{ table, state }} onSit={() => setDialog(table.seat ? "rebuy" : { sit: 0 })} />
      }
    >
      {dialog === "options" && <Options {...{ table, state, settings, onClose }} />}
      {dialog === "rebuy" && <TopUp {...{ table, settings, onClose }} />}
      {typeof dialog === "object" && (
        <BuyIn
          settings={settings}
          where={{ tableId: table.id, inviteCode: table.inviteCode, seat: dialog.sit }}
          onSeated={onClose}
          onClose={onClose}
        />
      )}
    </PokerRoom>
  );
}

function Following({ table }: { table: LiveTable }) {
  const state = useStore(table);
  const status = useStore(table.status);
  const tournamentId = state?.settings?.tournament?.tournamentId;
  if (state && tournamentId) return <WatchedTable {...{ tournamentId, table, state }} />;
  if (status !== "gone")
    return state?.settings ? <Room {...{ table, state }} settings={state.settings} /> : <Loading />;
  const another = (
    <a className="button" href="#/poker">
      {t.poker.findAnother}
    </a>
  );
  return state ? (
    <Empty>
      <h1>{t.poker.closed}</h1>
      {another}
    </Empty>
  ) : (
    <Missing
      title={t.poker.notFound}
      text={t.poker.needsCode}
      find={async (code) => roomPath("table", await casino.tables.watchInvite(code))}
    >
      {another}
    </Missing>
  );
}

export function TableScreen({ id, inviteCode }: { id: string; inviteCode: string }) {
  const query = useQuery(async () => {
    const table = casino.tables.watch(id, inviteCode);
    // A host or a seated player gets in with no code, or a wrong one, and needs the right one for friends.
    const state = await table.until(() => true).catch(() => undefined);
    if (state?.settings?.inviteOnly && !state.settings.tournament) {
      const known = await casino.api.tables.getTable({ tableId: id, inviteCode: table.inviteCode });
      table.inviteCode = known.inviteCode;
    }
    return table;
  });
  return <Loaded query={query}>{(table) => <Following table={table} />}</Loaded>;
}
