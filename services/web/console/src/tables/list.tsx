import { chips, sentence } from "@client/format";
import { go } from "@client/route";
import { Seats } from "@client/table/seats";
import type { TableSummary } from "@croupier/sdk/tables";

import { DataTable } from "../ui/data-table";
import { Link, pathOf } from "../ui/links";
import { LookUp } from "../ui/look-up";
import { Paged } from "../ui/paged";
import { Badge, Screen, Views } from "../ui/screen";
import { type Game, GAMES, tablesOf, termsOf } from "./games";

function Kind({ row: { house, settings, maintenance } }: { row: TableSummary }) {
  return (
    <>
      <Badge>{settings?.tournament ? "Tournament" : house ? "House" : "Player’s"}</Badge>{" "}
      {settings?.inviteOnly && <Badge>Invite only</Badge>}{" "}
      {maintenance && <Badge tone="warn">Maintenance</Badge>}
    </>
  );
}

export function Tables({ game }: { game: Game }) {
  return (
    <Screen
      title="Tables"
      detail="Open a table to watch it, remove a player or close it. The house’s tables come from its tables files."
    >
      <Views
        label="Games"
        current={`tables/${game}`}
        views={GAMES.map((each) => [`tables/${each}`, sentence(each)])}
      />
      <Paged load={tablesOf(game).list} everyMs={5000}>
        {({ tables }) => (
          <DataTable<TableSummary>
            label="Tables"
            rows={tables}
            keyOf={({ tableId }) => tableId}
            empty="No table is open."
            columns={[
              {
                title: "Table",
                cell: ({ tableId, settings }) => (
                  <Link to={["tables", game, tableId]}>{settings?.name ?? tableId}</Link>
                ),
              },
              { title: "Stakes", cell: ({ settings }) => termsOf(settings) },
              { title: "Kind", cell: (row) => <Kind row={row} /> },
              { title: "Seats", cell: (row) => <Seats row={row} /> },
              { title: "People", kind: "number", cell: ({ people }) => chips(people) },
            ]}
          />
        )}
      </Paged>
      <LookUp
        label="Open a table by its id"
        action="Open"
        onSubmit={(id) => go(pathOf("tables", game, id.toLowerCase()))}
      />
    </Screen>
  );
}
