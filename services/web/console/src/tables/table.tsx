import { chips, counted, isolated } from "@client/format";
import { t } from "@client/text";
import { wordFor } from "@client/text/language";
import { Empty, Loading } from "@client/ui/parts";
import type { Seat } from "@croupier/sdk/tables";
import { useState } from "react";

import { useData } from "../hooks";
import { explain, maintenanceText } from "../stand-ins/explain";
import { ask } from "../ui/ask";
import { DataTable } from "../ui/data-table";
import { PlayerLink } from "../ui/links";
import { Badge, Panel, Screen } from "../ui/screen";
import { type Game, tablesOf, termsOf } from "./games";
import { type AnyTable, useSpectating } from "./spectate";
import { TableLog, TableView } from "./view";

function remove(game: Game, { tableId, settings }: AnyTable, { playerId, name }: Seat): void {
  const who = isolated(name);
  const words = settings?.tournament
    ? {
        title: `Sit ${who} out?`,
        text: "They keep their entry and their chips, and may sit in again.",
        action: "Sit out",
        done: `${who} is sitting out.`,
      }
    : {
        title: `Remove ${who} from the table?`,
        text: `${game === "poker" ? "Their hand is folded at their turn" : "Any bet stands"}, and their chips go back to their wallet. Only a ban stops them from sitting down again.`,
        action: "Remove",
        done: `${who} leaves as soon as the play allows.`,
      };
  ask({
    ...words,
    final: true,
    run: async (note) => {
      await tablesOf(game).service.removePlayer({ tableId, playerId, ...note });
      return words.done;
    },
  });
}

function close(game: Game, tableId: string, name: string): void {
  ask({
    title: `Close ${isolated(name)}?`,
    text: "The play in progress finishes, and everyone’s chips go back to their wallets. A table of the house’s then opens again, empty.",
    action: "Close table",
    final: true,
    run: async (note) => {
      await tablesOf(game).service.closeTable({ tableId, ...note });
      return "The table is closing.";
    },
  });
}

function stateOf({ leaving, disconnected, status }: Seat): string {
  if (leaving) return t.play.leaving;
  return disconnected ? t.play.offline : (wordFor(t.play.statuses, status) ?? "Playing");
}

function Seated({ game, table }: { game: Game; table: AnyTable }) {
  const action = table.settings?.tournament ? "Sit out" : "Remove";
  return (
    <DataTable
      label="Seats"
      rows={table.seats}
      keyOf={({ playerId }) => playerId}
      empty="Nobody is seated."
      columns={[
        { title: "Seat", cell: ({ seat }) => seat },
        { title: "Player", cell: (seat) => <PlayerLink who={seat} /> },
        { title: "State", cell: stateOf },
        { title: "Stack", kind: "number", cell: ({ stack }) => chips(stack) },
        {
          title: "Actions",
          kind: "buttons",
          cell: (seat) =>
            !seat.bot && (
              <button
                aria-label={`${action} ${seat.name}`}
                onClick={() => remove(game, table, seat)}
              >
                {action}
              </button>
            ),
        },
      ]}
    />
  );
}

/** What the stream does not say: whether the table is closing, or behind with the ledger. */
function Books({ game, tableId }: { game: Game; tableId: string }) {
  const inspect = async () => await tablesOf(game).service.inspectTable({ tableId });
  const { closing, recovering, outboxLength } = useData(inspect, { everyMs: 5000 }).data ?? {};
  return (
    <>
      {closing && <Badge tone="warn">Closing</Badge>}
      {recovering && <Badge tone="bad">Recovering</Badge>}
      {!!outboxLength && <Badge>{counted(outboxLength, "entry", "entries")} for the ledger</Badge>}
    </>
  );
}

function Watching({ game, id, onAgain }: { game: Game; id: string; onAgain: () => void }) {
  const { table, log, gone, connection } = useSpectating(game, id);
  const { name = id, tournament } = table?.settings ?? {};
  const back = tournament ? `tournaments/${tournament.tournamentId}` : `tables/${game}`;
  const isOver = gone ?? connection.state === "failed";
  const buttons = (
    <>
      {!isOver && <Books game={game} tableId={id} />}
      {!isOver && connection.state === "live" && <Badge tone="good">Live</Badge>}
      {!gone && !tournament && (
        <button className="grave" onClick={() => close(game, id, name)}>
          Close table
        </button>
      )}
    </>
  );
  const detail = [termsOf(table?.settings), `Id ${id}`].filter(Boolean).join(" · ");
  return (
    <Screen title={name} {...{ detail, back, buttons }}>
      {connection.error && (
        <p className="banner" role="alert">
          {isOver ? explain(connection.error) : "The table cannot be reached. Reconnecting…"}
        </p>
      )}
      {table?.maintenance && <p className="banner">{maintenanceText(table.maintenance)}</p>}
      {isOver ? (
        <Empty>
          {gone && <p>{table ? "This table has closed." : "There is no such table."}</p>}
          <button onClick={onAgain}>Look again</button>
        </Empty>
      ) : table ? (
        <>
          <div className="watching">
            <TableView table={table} />
            <Panel title="Chat and play">
              <TableLog log={log} />
            </Panel>
          </div>
          <Seated game={game} table={table} />
        </>
      ) : (
        <Loading />
      )}
    </Screen>
  );
}

export function TableScreen({ game, id }: { game: Game; id: string }) {
  const [attempt, setAttempt] = useState(0);
  return <Watching key={attempt} game={game} id={id} onAgain={() => setAttempt(attempt + 1)} />;
}
