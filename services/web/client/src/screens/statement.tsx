import { toDate } from "@croupier/sdk";
import { EntryKind, type StatementEntry } from "@croupier/sdk/accounts";

import { casino } from "../casino";
import { chips, signed, tone, when } from "../format";
import { useQuery } from "../hooks";
import { isHouseGame } from "../house/games";
import { t } from "../text";
import { wordFor } from "../text/language";
import { Pager, usePages } from "../ui/pager";
import { Empty, Loaded, Title } from "../ui/parts";
import { gameName } from "./game-name";

const PAGE_SIZE = 15;
const TOURNAMENTS_WAIT_MS = 2000;
const words = t.statement;

const IN_TOURNAMENT = {
  [EntryKind.BUY_IN]: words.tournamentEntry,
  [EntryKind.HAND]: words.tournamentResult,
  [EntryKind.CASH_OUT]: words.tournamentPayout,
};

/** A buy-in or a cash-out names no game, so it is a tournament's if its `tableId` is known as one. */
async function load(pageToken: string) {
  const [page, mine] = await Promise.all([
    casino.api.wallet.listStatementEntries({ pageSize: PAGE_SIZE, pageToken }),
    // The statement must not wait long for the poker service.
    casino.api.tournaments
      .listMyTournaments({ pageSize: 100 }, { signal: AbortSignal.timeout(TOURNAMENTS_WAIT_MS) })
      .catch(() => undefined),
  ]);
  const tournamentIds = new Set([
    ...page.entries.filter(({ game }) => game === "tournament").map(({ tableId }) => tableId),
    ...(mine?.tournaments.map(({ tournament }) => tournament?.tournamentId) ?? []),
  ]);
  return { ...page, tournamentIds };
}

interface Line {
  entry: StatementEntry;
  inTournament: boolean;
}

function Cause({ entry, inTournament }: Line) {
  const { kind, game, reference, tableId } = entry;
  if (inTournament)
    return <a href={`#/tournament/${tableId}`}>{wordFor(IN_TOURNAMENT, kind) ?? words.transfer}</a>;
  switch (kind) {
    case EntryKind.STARTING_GRANT:
      return words.grant;
    case EntryKind.BUY_IN:
      return words.buyIn;
    case EntryKind.CASH_OUT:
      return words.cashOut;
    case EntryKind.DAILY_BONUS:
      return t.bonuses.daily.title;
    case EntryKind.RESCUE:
      return t.bonuses.rescue.title;
    case EntryKind.HAND:
      if (isHouseGame(game)) return <a href={`#/rounds/${game}/${reference}`}>{gameName(game)}</a>;
      return game === "holdem" ? (
        <a href={`#/hands/${reference}/${tableId}`}>{words.hand}</a>
      ) : (
        gameName(game)
      );
    case EntryKind.ADJUSTMENT:
      return (
        <>
          {words.adjustment} <q>{reference}</q>
        </>
      );
    default:
      return game === "slots" ? words.spin : gameName(game) || words.transfer;
  }
}

function Entry({ entry, inTournament }: Line) {
  const { walletChange, atTablesChange, balance, createTime } = entry;
  // Chips that only move between the wallet and a table are neither won nor lost.
  const net = walletChange + atTablesChange;
  const inPlay = inTournament ? words.inPlay : words.atTables;
  return (
    <li>
      <div className="row wrap apart">
        <span>
          <Cause {...{ entry, inTournament }} />
        </span>
        <b className={tone(net)}>{signed(net || walletChange)}</b>
      </div>
      <div className="row wrap apart muted small">
        <span>{when(toDate(createTime))}</span>
        <span>
          {words.wallet(chips(balance?.wallet ?? 0))}
          {!!balance?.atTables && ` · ${inPlay(chips(balance.atTables))}`}
        </span>
      </div>
    </li>
  );
}

export function Statement() {
  const pages = usePages();
  const query = useQuery(() => load(pages.token), pages.token);
  return (
    <div className="page">
      <Title text={t.menu.screens.statement.title} />
      <Loaded query={query}>
        {({ entries, tournamentIds }) =>
          entries.length === 0 ? (
            <Empty>{words.empty}</Empty>
          ) : (
            <ul className="panel entries">
              {entries.map((entry) => (
                <Entry
                  key={entry.number}
                  entry={entry}
                  inTournament={tournamentIds.has(entry.tableId)}
                />
              ))}
            </ul>
          )
        }
      </Loaded>
      <Pager pages={pages} next={query.data?.nextPageToken ?? ""} />
    </div>
  );
}
