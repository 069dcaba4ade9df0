import { hasEnded } from "@croupier/sdk";
import { type Entry, EntryState, Stage } from "@croupier/sdk/tournaments";
import { useState } from "react";

import { chips, isolated } from "../format";
import { useQuery, useTicks } from "../hooks";
import { roomPath } from "../route";
import { isMine } from "../table/news";
import { t } from "../text";
import { Icon } from "../ui/icon";
import { Pager, usePages } from "../ui/pager";
import { Empty, Loaded } from "../ui/parts";
import { Person } from "../ui/person";
import type { Shown } from "./status";

const words = t.tournaments;
/** The first page is the leaders, who come with the stream. */
const PAGE_SIZE = 10;
const REFRESH_MS = 5000;

function Holding({ entry: { state, stack, prize } }: { entry: Entry }) {
  if (state === EntryState.PLAYING) return chips(stack);
  if (state === EntryState.REGISTERED) return null;
  if (prize === 0n) return <span className="muted">{words.out}</span>;
  return (
    <span className="gain">
      <small>{words.prize}</small> {chips(prize)}
    </span>
  );
}

function Row(props: { entry: Entry; inviteCode: string; onPick: () => void }) {
  const { entry, inviteCode } = props;
  const { name, bot, tableId } = entry;
  const place = entry.place || entry.rank;
  const watch = words.watchPlayer(isolated(name));
  return (
    <tr aria-current={isMine(entry)}>
      <td>
        <span className="rank" data-rank={entry.place}>
          {place > 0 ? chips(place) : "–"}
        </span>
      </td>
      <td>
        <span className="row">
          <span className="grow">
            {bot || isMine(entry) ? (
              <bdi>{name}</bdi>
            ) : (
              <button className="player-name" onClick={props.onPick}>
                <bdi>{name}</bdi>
              </button>
            )}{" "}
            {bot && <small className="muted">{words.bot}</small>}
          </span>
          {tableId && (
            <a
              className="round"
              href={`#/${roomPath("table", { id: tableId, inviteCode })}`}
              aria-label={watch}
              title={watch}
            >
              <Icon name="eye" />
            </a>
          )}
        </span>
      </td>
      <td className="number">
        <Holding entry={entry} />
      </td>
    </tr>
  );
}

export function Standings({ tournament, view }: Shown) {
  const [picked, setPicked] = useState<Entry>();
  const pages = usePages();
  const { stage, entries = 0, leaders = [] } = view.progress ?? {};
  const ticks = useTicks(REFRESH_MS);
  const query = useQuery(
    () => tournament.standings({ pageSize: PAGE_SIZE, pageToken: pages.token }),
    [pages.token, stage, entries > PAGE_SIZE, pages.token && !hasEnded(view) && ticks].join(),
  );
  const table = (rows: Entry[]) =>
    rows.length === 0 ? (
      <Empty>{hasEnded(view) ? t.leaderboard.nobodyPlayed : words.nobody}</Empty>
    ) : (
      <table className="standings">
        <thead>
          <tr>
            <th>{words.place}</th>
            <th>{t.leaderboard.player}</th>
            <th className="number">{stage === Stage.RUNNING ? words.stack : words.prize}</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((entry) => (
            <Row
              key={[entry.playerId, entry.reentry].join()}
              entry={entry}
              inviteCode={tournament.inviteCode}
              onPick={() => setPicked(entry)}
            />
          ))}
        </tbody>
      </table>
    );
  return (
    <>
      {pages.token ? (
        <Loaded query={query}>{(page) => table(page.entries)}</Loaded>
      ) : (
        table(leaders)
      )}
      <Pager pages={pages} next={query.data?.nextPageToken ?? ""} byDate={false} />
      {picked && (
        <Person
          playerId={picked.playerId}
          name={picked.name}
          onClose={() => setPicked(undefined)}
        />
      )}
    </>
  );
}
