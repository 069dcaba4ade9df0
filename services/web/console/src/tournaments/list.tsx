import { chips } from "@client/format";

import { api } from "../api";
import { DataTable } from "../ui/data-table";
import { Paged } from "../ui/paged";
import { Screen, Time, Views } from "../ui/screen";
import { priceOf, Status, TournamentLink } from "./parts";

export function Tournaments({ ended }: { ended: boolean }) {
  const create = (
    <a className="button primary" href="#/tournaments/new">
      New tournament
    </a>
  );
  return (
    <Screen title="Tournaments" buttons={create}>
      <Views
        label="Tournaments"
        current={ended ? "tournaments/ended" : "tournaments"}
        views={[
          ["tournaments", "Current"],
          ["tournaments/ended", "Ended"],
        ]}
      />
      <Paged
        load={(pageToken) => api.tournaments.listAllTournaments({ ended, pageToken })}
        everyMs={5000}
      >
        {({ tournaments }) => (
          <DataTable
            label="Tournaments"
            rows={tournaments}
            keyOf={({ view }) => view?.tournament?.tournamentId ?? ""}
            empty={ended ? "No tournament has ended." : "No tournament is open or running."}
            columns={[
              { title: "Name", cell: ({ view }) => <TournamentLink view={view} /> },
              { title: "State", cell: (report) => <Status report={report} /> },
              {
                title: "Start",
                cell: ({ view }) => {
                  const start =
                    view?.progress?.playStartTime ?? view?.tournament?.settings?.startTime;
                  return start ? <Time of={start} /> : "When full";
                },
              },
              {
                title: "Buy-in",
                kind: "number",
                cell: ({ view }) => priceOf(view?.tournament?.settings),
              },
              {
                title: "Entries",
                kind: "number",
                cell: ({ view }) => chips(view?.progress?.entries ?? 0),
              },
              {
                title: "Prize pool",
                kind: "number",
                cell: ({ view }) => chips(view?.progress?.prizePool ?? 0),
              },
            ]}
          />
        )}
      </Paged>
    </Screen>
  );
}
