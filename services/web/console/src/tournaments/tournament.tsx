import { chips, countdown } from "@client/format";
import { t } from "@client/text";
import { wordFor } from "@client/text/language";
import { Pager, usePages } from "@client/ui/pager";
import { Loaded, Stat } from "@client/ui/parts";
import { toMs } from "@croupier/sdk";
import {
  type Clock,
  type Entry,
  EntryState,
  Period,
  type Progress,
  type Settings,
  Stage,
  type TournamentView,
} from "@croupier/sdk/tournaments";

import { api } from "../api";
import { useData } from "../hooks";
import { DataTable } from "../ui/data-table";
import { Link, PlayerLink } from "../ui/links";
import { Facts, Panel, Screen, Time } from "../ui/screen";
import { TournamentButtons } from "./buttons";
import { blindsOf, lengthOf, priceOf, Status } from "./parts";

const STATES = {
  [EntryState.REGISTERED]: "Entered",
  [EntryState.PLAYING]: "Playing",
  [EntryState.OUT]: "Out",
  [EntryState.FINISHED]: "Finished",
  [EntryState.REFUNDED]: "Refunded",
};

function timeLeft({ period, time }: Clock, nowMs: number): string {
  if (!time.case) return "A break is due";
  const leftMs = Math.max(0, toMs(time.value) - (time.case === "endTime" ? nowMs : 0));
  return period === Period.BREAK ? `${countdown(leftMs)} of break` : countdown(leftMs);
}

function Figures({ progress, nowMs }: { progress: Progress; nowMs: number }) {
  const { stage, clock } = progress;
  return (
    <dl className="panel stats">
      <Stat label="Entries" value={chips(progress.entries)} />
      <Stat label="Prize pool" value={chips(progress.prizePool)} />
      {stage === Stage.RUNNING && <Stat label="Players left" value={chips(progress.playersLeft)} />}
      {clock?.level && <Stat label={`Level ${clock.levelNumber}`} value={blindsOf(clock.level)} />}
      {clock && <Stat label="Time left" value={timeLeft(clock, nowMs)} />}
      <Stat label="Hands played" value={chips(progress.handsPlayed)} />
    </dl>
  );
}

function Standings({ entries }: { entries: Entry[] }) {
  const isUnpaid = ({ state, bot, settled }: Entry) =>
    !bot && !settled && (state === EntryState.FINISHED || state === EntryState.REFUNDED);
  return (
    <DataTable
      label="Standings"
      rows={entries}
      empty="Nobody has entered."
      columns={[
        { title: "Place", cell: ({ place, rank }) => place || rank || "" },
        { title: "Player", cell: (entry) => <PlayerLink who={entry} /> },
        {
          title: "State",
          cell: (entry) =>
            `${wordFor(STATES, entry.state) ?? ""}${isUnpaid(entry) ? ", not yet paid" : ""}`,
        },
        {
          title: "Table",
          cell: ({ tableId, seat }) =>
            tableId && <Link to={["tables", "poker", tableId]}>Watch seat {seat}</Link>,
        },
        { title: "Stack", kind: "number", cell: ({ stack }) => stack > 0 && chips(stack) },
        { title: "Prize", kind: "number", cell: ({ prize }) => prize > 0 && chips(prize) },
      ]}
    />
  );
}

function Rules({ view, settings }: { view: TournamentView; settings: Settings }) {
  const { tournament, progress, prizes } = view;
  const { startTime, minEntries, maxEntries, lateEntryLevels, reentries, guarantee } = settings;
  const ifAny = (time: Parameters<typeof toMs>[0]) => toMs(time) > 0 && lengthOf(toMs(time));
  return (
    <div className="columns">
      <Panel title="Rules">
        <Facts
          facts={[
            ["Id", <code>{tournament?.tournamentId}</code>],
            [
              "Host",
              tournament?.hostId ? (
                <PlayerLink who={{ playerId: tournament.hostId }} />
              ) : (
                "The house"
              ),
            ],
            ["Start", startTime ? <Time of={startTime} /> : "When it is full"],
            ["Ended", progress?.endTime && <Time of={progress.endTime} />],
            ["Buy-in and fee", priceOf(settings)],
            ["Guarantee", guarantee > 0 && chips(guarantee)],
            [
              "Field",
              minEntries < maxEntries
                ? `${chips(minEntries)} to ${chips(maxEntries)}`
                : chips(maxEntries),
            ],
            ["Seats at a table", settings.seatCount],
            ["Starting stack", chips(settings.startingStack)],
            ["Late entry", lateEntryLevels > 0 && `To the end of level ${lateEntryLevels}`],
            ["Re-entries", reentries],
            ["Bots", settings.fillWithBots && wordFor(t.poker.levels, settings.botLevel)],
          ]}
        />
        <details>
          <summary>Show the levels</summary>
          <DataTable
            label="Levels"
            rows={settings.levels.map((level, index) => ({ level, number: index + 1 }))}
            columns={[
              { title: "Level", cell: ({ number }) => number },
              { title: "Blinds", cell: ({ level }) => blindsOf(level) },
              {
                title: "Length",
                cell: ({ level }) => ifAny(level.duration ?? settings.levelDuration),
              },
              { title: "Break", cell: ({ level }) => ifAny(level.breakDuration) },
            ]}
          />
        </details>
      </Panel>
      <Panel title="Prizes">
        <DataTable
          label="Prizes"
          rows={prizes?.bands ?? []}
          empty="There is no prize yet."
          columns={[
            {
              title: "Places",
              cell: ({ firstPlace, lastPlace }) =>
                firstPlace < lastPlace ? `${firstPlace} to ${lastPlace}` : firstPlace,
            },
            { title: "Prize for each", kind: "number", cell: ({ prize }) => chips(prize) },
          ]}
        />
      </Panel>
    </div>
  );
}

export function TournamentScreen({ id }: { id: string }) {
  const pages = usePages();
  const request = { tournamentId: id, pageSize: 25, pageToken: pages.token };
  const query = useData(() => api.tournaments.inspectTournament(request), {
    key: pages.token,
    everyMs: 2000,
  });
  const report = query.data?.report;
  const view = report?.view;
  const settings = view?.tournament?.settings;
  return (
    <Screen
      title={settings?.name ?? "Tournament"}
      detail={report && <Status report={report} />}
      back="tournaments"
      buttons={view && <TournamentButtons view={view} />}
    >
      <Loaded query={query}>
        {({ entries, serverTime }) => (
          <>
            {report?.stuckTime && (
              <p className="banner">
                It seems stuck since <Time of={report.stuckTime} />. Payments that wait for the
                ledger: {chips(report.pendingPayments)}.
              </p>
            )}
            {view?.progress && <Figures progress={view.progress} nowMs={toMs(serverTime)} />}
            <Standings entries={entries} />
          </>
        )}
      </Loaded>
      <Pager pages={pages} next={query.data?.nextPageToken ?? ""} byDate={false} />
      {view && settings && <Rules view={view} settings={settings} />}
    </Screen>
  );
}
