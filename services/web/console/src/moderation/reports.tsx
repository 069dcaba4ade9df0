import { isolated } from "@client/format";
import { wordFor } from "@client/text/language";
import { AbuseKind, type AbuseReport, type Player, PlayerState } from "@croupier/sdk/accounts";

import { api } from "../api";
import { ban, mute, rename } from "../players/changes";
import { ask } from "../ui/ask";
import { nameOf, PlayerLink, type Who, whoIs } from "../ui/links";
import { Paged } from "../ui/paged";
import { Badge, Facts, Screen, Time, Views } from "../ui/screen";

const KINDS = {
  [AbuseKind.CHAT]: "Abusive chat",
  [AbuseKind.PROFILE]: "Offensive name or profile",
  [AbuseKind.SPAM]: "Spam",
  [AbuseKind.CHEATING]: "Cheating",
};

function resolve({ reportId }: AbuseReport, who: Who): void {
  ask({
    title: `Close this report about ${isolated(nameOf(who))}?`,
    text: "It leaves the queue, and nothing happens to the player.",
    action: "Close report",
    final: true,
    run: async (note) => {
      await api.moderation.resolveAbuseReport({ reportId, ...note });
      return "The report is closed.";
    },
  });
}

function Report({ report, players }: { report: AbuseReport; players: Player[] }) {
  const { playerId, reporterId, kind, comment, quote, createTime, resolveTime } = report;
  const who = whoIs(playerId, players);
  const state = players.find((each) => each.playerId === playerId)?.state;
  return (
    <li className="panel stack">
      <div className="row wrap">
        <h2>
          <PlayerLink who={who} />
        </h2>
        <Badge tone="warn">{wordFor(KINDS, kind) ?? "Something else"}</Badge>
        {state === PlayerState.BANNED && <Badge tone="bad">Banned</Badge>}
      </div>
      <Facts
        facts={[
          ["Reported by", <PlayerLink who={whoIs(reporterId, players)} />],
          ["When", <Time of={createTime} />],
          ["Comment", comment],
          ["Quote, unverified", quote && <q>{quote}</q>],
          ["Closed", resolveTime && <Time of={resolveTime} />],
        ]}
      />
      {!resolveTime && (
        <div className="row wrap toolbar">
          <button className="accent" onClick={() => resolve(report, who)}>
            Close report
          </button>
          {state !== PlayerState.DELETED && (
            <>
              <button onClick={() => mute(who)}>Mute</button>
              <button onClick={() => rename(who)}>Rename</button>
            </>
          )}
          {state === PlayerState.ACTIVE && (
            <button className="grave" onClick={() => ban(who)}>
              Ban
            </button>
          )}
        </div>
      )}
    </li>
  );
}

export function Reports({ resolved }: { resolved: boolean }) {
  return (
    <Screen title="Reports" detail="What players have said about each other, oldest first.">
      <Views
        label="Reports"
        current={resolved ? "reports/closed" : "reports"}
        views={[
          ["reports", "Open"],
          ["reports/closed", "Closed"],
        ]}
      />
      <Paged
        load={(pageToken) => api.moderation.listAbuseReports({ resolved, pageSize: 20, pageToken })}
        everyMs={30_000}
      >
        {({ reports, players }) =>
          reports.length === 0 ? (
            <p className="nothing">
              {resolved ? "No report has been closed." : "No report is waiting."}
            </p>
          ) : (
            <ul className="stack" aria-label="Reports">
              {reports.map((report) => (
                <Report key={report.reportId} report={report} players={players} />
              ))}
            </ul>
          )
        }
      </Paged>
    </Screen>
  );
}
