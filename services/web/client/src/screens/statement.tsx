import { toDate } from "@croupier/sdk";
import { EntryKind, type StatementEntry } from "@croupier/sdk/accounts";

import { casino } from "../casino";
import { chips, signed, tone, when } from "../format";
import { useQuery } from "../hooks";
import { isHouseGame } from "../house/games";
import { t } from "../text";
import { Pager, usePages } from "../ui/pager";
import { Empty, Loaded, Title } from "../ui/parts";
import { gameName } from "./game-name";

const PAGE_SIZE = 15;
const words = t.statement;

function Cause({ entry: { kind, game, reference, tableId } }: { entry: StatementEntry }) {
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

function Entry({ entry }: { entry: StatementEntry }) {
  const { walletChange, atTablesChange, balance, createTime } = entry;
  // Chips that only move between the wallet and a table are neither won nor lost.
  const net = walletChange + atTablesChange;
  return (
    <li>
      <div className="row wrap apart">
        <span>
          <Cause entry={entry} />
        </span>
        <b className={tone(net)}>{signed(net || walletChange)}</b>
      </div>
      <div className="row wrap apart muted small">
        <span>{when(toDate(createTime))}</span>
        <span>
          {words.wallet(chips(balance?.wallet ?? 0))}
          {!!balance?.atTables && ` · ${words.atTables(chips(balance.atTables))}`}
        </span>
      </div>
    </li>
  );
}

export function Statement() {
  const pages = usePages();
  const query = useQuery(
    () => casino.api.wallet.listStatementEntries({ pageSize: PAGE_SIZE, pageToken: pages.token }),
    pages.token,
  );
  return (
    <div className="page">
      <Title text={t.menu.screens.statement.title} />
      <Loaded query={query}>
        {({ entries }) =>
          entries.length === 0 ? (
            <Empty>{words.empty}</Empty>
          ) : (
            <ul className="panel entries">
              {entries.map((entry) => (
                <Entry key={entry.number} entry={entry} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <Pager pages={pages} next={query.data?.nextPageToken ?? ""} />
    </div>
  );
}
