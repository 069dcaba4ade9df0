import { hasEnded, toDate, toDuration } from "@croupier/sdk";
import { EntryState, Stage, type TournamentView } from "@croupier/sdk/tournaments";
import { useState } from "react";

import { casino } from "../casino";
import { useAllowed } from "../features";
import { chips, when } from "../format";
import { useKept, useQuery, useStore, useTicks } from "../hooks";
import { go, roomPath } from "../route";
import { visible } from "../stores";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { MaintenanceBanner } from "../ui/maintenance";
import { Pager, usePages } from "../ui/pager";
import { Empty, JoinByCode, Loaded, Segments, Title } from "../ui/parts";
import { costText, entryText, isHostOf, nameOf, pagePath, seatPath, stageText } from "./describe";
import { EntryButton } from "./entering";
import { NewTournament } from "./new-tournament";

const words = t.tournaments;
const REFRESH_MS = 5000;

type List = keyof typeof words.lists;
const LISTS = Object.entries(words.lists) as [List, string][];

async function load(list: List, pageToken: string) {
  if (list === "mine") return casino.tournaments.mine({ pageSize: 20, pageToken });
  if (list === "ended") return casino.tournaments.list({ ended: true, pageSize: 20, pageToken });
  const page = await casino.tournaments.list({ pageSize: 100, pageToken });
  const stage = list === "running" ? Stage.RUNNING : Stage.REGISTERING;
  return { ...page, tournaments: page.tournaments.filter((it) => it.progress?.stage === stage) };
}

async function playBots(): Promise<void> {
  const tournament = await casino.tournaments.create({
    name: words.againstBots,
    seatCount: 6,
    startingStack: 3000n,
    levelDuration: toDuration(180_000),
    fillWithBots: true,
  });
  await casino.tournaments.register({ tournamentId: tournament.id }).catch((error: unknown) => {
    // An empty one would count towards the number that a player may host.
    tournament.cancel().catch(() => undefined);
    throw error;
  });
  go(seatPath(tournament.id));
}

function fieldText({ tournament, progress }: TournamentView): string {
  const { stage, entries = 0, playersLeft = 0 } = progress ?? {};
  if (stage === Stage.RUNNING) return words.leftOf(playersLeft, entries);
  const { startTime, maxEntries = 0 } = tournament?.settings ?? {};
  const fills = stage === Stage.REGISTERING && !startTime;
  return fills ? words.entriesOf(entries, maxEntries) : words.entries(entries);
}

function ownText(view: TournamentView): string {
  const state = view.myEntry?.state;
  if (state === EntryState.REFUNDED && !hasEnded(view)) return "";
  if (state === undefined) return isHostOf(view) ? words.hosting : "";
  return entryText(view)
    .slice(0, state === EntryState.FINISHED ? 2 : 1)
    .join(" ");
}

function Row({ view, onChange }: { view: TournamentView; onChange: () => void }) {
  useTicks(1000);
  const { tournament, progress } = view;
  const timing = [
    stageText(view),
    progress?.endTime && when(toDate(progress.endTime)),
    progress?.stage === Stage.RUNNING && progress.entryOpen && words.lateEntry,
  ];
  const terms = [
    costText(tournament?.settings),
    !!progress?.prizePool && words.pool(chips(progress.prizePool)),
    fieldText(view),
  ];
  const own = ownText(view);
  return (
    <li className="entry">
      <div className="grow">
        <h2>
          <a href={`#/${pagePath(view)}`}>
            <bdi>{nameOf(view)}</bdi>
          </a>
        </h2>
        <p className="small">{timing.filter(Boolean).join(" · ")}</p>
        <p className="muted small">{terms.filter(Boolean).join(" · ")}</p>
        {own && <strong className="small">{own}</strong>}
      </div>
      <EntryButton view={view} onChange={onChange} />
    </li>
  );
}

export function TournamentLobby() {
  const [list, setList] = useKept<List>("list", "upcoming");
  const [hosting, setHosting] = useState(false);
  const pages = usePages();
  const [ticks, isVisible] = [useTicks(REFRESH_MS), useStore(visible)];
  const query = useQuery(
    async () => ({ ...(await load(list, pages.token)), shown: list }),
    [list, pages.token, isVisible && ticks].join(),
  );
  const allowed = useAllowed();
  const mayHost = allowed("player-tables");
  const hasBots = mayHost && allowed("player-table-bots");
  const [busy, run] = useAction();
  const choose = (next: List) => {
    setList(next);
    pages.setTrail([]);
  };
  const join = async (code: string) =>
    go(roomPath("tournament", await casino.tournaments.watchInvite(code)));
  return (
    <div className="page">
      <Title text={t.menu.screens.tournaments.title} />
      <MaintenanceBanner />
      <div className="row wrap">
        {hasBots && (
          <Button className="primary" disabled={busy} onClick={() => run(playBots)}>
            {words.playBots}
          </Button>
        )}
        {mayHost && <button onClick={() => setHosting(true)}>{words.host}</button>}
        <JoinByCode busy={busy} onJoin={(code) => run(() => join(code))} />
      </div>
      {hasBots && <p className="muted small">{words.aboutBots}</p>}
      <Segments label={words.show} options={LISTS} value={list} onChange={choose} />
      <Loaded query={query}>
        {({ tournaments, shown }) =>
          tournaments.length === 0 ? (
            <Empty>{words.none[shown]}</Empty>
          ) : (
            <ul className="list" aria-label={words.lists[shown]}>
              {tournaments.map((view) => (
                <Row key={view.tournament?.tournamentId} view={view} onChange={query.reload} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <Pager
        pages={pages}
        next={query.data?.nextPageToken ?? ""}
        byDate={list === "ended" || list === "mine"}
      />
      {hosting && <NewTournament onClose={() => setHosting(false)} />}
    </div>
  );
}
