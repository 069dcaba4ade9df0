import { chips, counted } from "@client/format";
import { useKept } from "@client/hooks";
import { Loaded, Segments } from "@client/ui/parts";
import { Stage } from "@croupier/sdk/tournaments";

import { allPages, api } from "../api";
import { useData } from "../hooks";
import { GAMES, tablesOf } from "../tables/games";
import { Panel, Screen } from "../ui/screen";
import { Stuck } from "./stuck";
import { Takes } from "./takes";

const REFRESH_MS = 15_000;
const PERIODS = [7, 30, 90].map((days) => [days, `${days} days`] as const);

async function checkTables() {
  const byGame = GAMES.map(async (game) => {
    const pages = await allPages((pageToken) => tablesOf(game).check(pageToken));
    return pages.flatMap(({ check }) => (check ? [{ ...check, game }] : []));
  });
  return (await Promise.all(byGame)).flat();
}

async function listTournaments() {
  const pages = await allPages((pageToken) =>
    api.tournaments.listAllTournaments({ pageSize: 100, pageToken }),
  );
  return pages.flatMap(({ tournaments }) => tournaments);
}

function Figure(props: { label: string; value?: bigint | number; detail?: string }) {
  return (
    <div className="panel stat">
      <dt>{props.label}</dt>
      <dd>{props.value === undefined ? "–" : chips(props.value)}</dd>
      <dd className="detail">{props.detail}</dd>
    </div>
  );
}

export function Overview() {
  const [days, setDays] = useKept("days", 30);
  const everyMs = REFRESH_MS;
  // Each service is asked apart, so that the page still helps while one of them is down.
  const ledger = useData(async () => ({ ...(await api.overview.getOverview({ days })), days }), {
    key: days,
    everyMs,
  });
  const tables = useData(checkTables, { everyMs });
  const tournaments = useData(listTournaments, { everyMs });
  const total = (of: "tables" | "people" | "bots") =>
    tables.data?.reduce((sum, check) => sum + check[of], 0);
  const inStage = (stage: Stage) =>
    tournaments.data?.filter(({ view }) => view?.progress?.stage === stage).length;
  const books = ledger.data;
  return (
    <Screen title="Overview" detail={`It refreshes every ${REFRESH_MS / 1000} seconds.`}>
      <dl className="figures">
        <Figure
          label="Players online"
          value={books?.playersOnline}
          detail={books && `of ${counted(books.players, "account", "accounts")}`}
        />
        <Figure
          label="Tables"
          value={total("tables")}
          detail={
            tables.data &&
            `${counted(total("people") ?? 0, "person", "people")} and ${counted(total("bots") ?? 0, "bot", "bots")} seated`
          }
        />
        <Figure
          label="Tournaments running"
          value={inStage(Stage.RUNNING)}
          detail={tournaments.data && `${chips(inStage(Stage.REGISTERING) ?? 0)} open for entries`}
        />
        <Figure
          label="Chips in circulation"
          value={books && books.chipsInWallets + books.chipsAtTables}
          detail={books && `${chips(books.chipsAtTables)} in play, ${chips(books.chipsOwed)} owed`}
        />
      </dl>
      <Stuck {...{ ledger, tables, tournaments }} />
      <Panel
        title="The house’s take"
        aside={<Segments label="Period" options={PERIODS} value={days} onChange={setDays} />}
      >
        <Loaded query={ledger}>{(data) => <Takes overview={data} days={data.days} />}</Loaded>
      </Panel>
    </Screen>
  );
}
