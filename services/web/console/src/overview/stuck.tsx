import { chips } from "@client/format";
import type { Query } from "@client/hooks";
import { wordFor } from "@client/text/language";
import { Loading } from "@client/ui/parts";
import type { toDate } from "@croupier/sdk";
import type { GetOverviewResponse } from "@croupier/sdk/accounts";
import { type TableCheck, TableProblem } from "@croupier/sdk/tables";
import type { TournamentReport } from "@croupier/sdk/tournaments";
import type { ReactNode } from "react";

import { explain } from "../stand-ins/explain";
import type { Game } from "../tables/games";
import { TournamentLink } from "../tournaments/parts";
import { DataTable } from "../ui/data-table";
import { Link, PlayerLink, StakeLink } from "../ui/links";
import { Badge, Panel, Time } from "../ui/screen";

const PROBLEMS = {
  [TableProblem.UNREADABLE]: "Its state cannot be read",
  [TableProblem.RECOVERING]: "It is waiting to take its stacks from the ledger",
  [TableProblem.WAITING_FOR_LEDGER]: "It is waiting for the ledger",
  [TableProblem.TIMER_OVERDUE]: "A timer is overdue",
};

interface Row {
  kind: string;
  what: ReactNode;
  problem: string;
  since: Parameters<typeof toDate>[0];
}

interface Sources {
  ledger: Query<GetOverviewResponse>;
  tables: Query<(TableCheck & { game: Game })[]>;
  tournaments: Query<TournamentReport[]>;
}

function rowsOf({ ledger, tables, tournaments }: Sources): Row[] {
  const ofTables = (tables.data ?? []).flatMap(({ game, stuckTables }) =>
    stuckTables.map(({ table, problem, dueTime }) => ({
      kind: "Table",
      what: (
        <Link to={["tables", game, table?.tableId ?? ""]}>
          {table?.settings?.name ?? table?.tableId}
        </Link>
      ),
      problem: wordFor(PROBLEMS, problem) ?? "It is late",
      since: dueTime,
    })),
  );
  const ofTournaments = (tournaments.data ?? [])
    .filter(({ stuckTime }) => stuckTime)
    .map(({ view, pendingPayments, stuckTime }) => ({
      kind: "Tournament",
      what: <TournamentLink view={view} />,
      problem: pendingPayments > 0 ? "Payments are waiting for the ledger" : "Play has stopped",
      since: stuckTime,
    }));
  const ofStakes = (ledger.data?.stuckStakes ?? []).map(({ stake, ownerClosed, lastUseTime }) => ({
    kind: "Stake",
    what: stake && (
      <>
        {chips(stake.balance)} of <PlayerLink who={stake} /> at{" "}
        <StakeLink tableId={stake.tableId} />
      </>
    ),
    problem: ownerClosed ? "Its owner is banned or deleted" : "Nobody has played with it for hours",
    since: lastUseTime,
  }));
  return [...ofTables, ...ofTournaments, ...ofStakes];
}

/** Whatever has stopped moving. It says that all is well only once every service has answered. */
export function Stuck(sources: Sources) {
  const rows = rowsOf(sources);
  const { stuckStakeCount = 0, stuckStakes = [] } = sources.ledger.data ?? {};
  const unlisted = stuckStakeCount - stuckStakes.length;
  const queries = [
    ["ledger", sources.ledger],
    ["tables", sources.tables],
    ["tournaments", sources.tournaments],
  ] as const;
  const badge =
    rows.length > 0 ? (
      <Badge tone="bad">{chips(rows.length + unlisted)} stuck</Badge>
    ) : (
      queries.every(([, { data }]) => data) && <Badge tone="good">Nothing is stuck</Badge>
    );
  return (
    <Panel title="Needs attention" aside={badge}>
      {queries.map(
        ([name, { error }]) =>
          error && (
            <p key={name} className="loss" role="alert">
              The {name} could not be checked. {explain(error)}
            </p>
          ),
      )}
      {queries.some(([, { data, error }]) => !data && !error) && <Loading />}
      <DataTable
        label="What is stuck"
        rows={rows}
        columns={[
          { title: "Kind", cell: ({ kind }) => kind },
          { title: "What", cell: ({ what }) => what },
          { title: "Problem", cell: ({ problem }) => problem },
          { title: "Since", cell: ({ since }) => <Time of={since} /> },
        ]}
      />
      {unlisted > 0 && (
        <p className="muted small">Stakes that are not listed: {chips(unlisted)}.</p>
      )}
    </Panel>
  );
}
