import type { HouseGameName } from "@croupier/sdk";
import type { Settings, TableSummary } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino } from "../casino";
import { useQuery, useStore, useTicks } from "../hooks";
import { Seats } from "../table/seats";
import { t } from "../text";
import { Button } from "../ui/button";
import { MaintenanceBanner } from "../ui/maintenance";
import { Empty, Loaded, Title } from "../ui/parts";
import { BuyIn } from "./buy-in";
import { seats } from "./my-tables";
import { Edge, limitsOf, RuleList } from "./rules";

const REFRESH_MS = 10_000;

function Row(props: { path: string; row: TableSummary; settings: Settings; onSit: () => void }) {
  const { path, row, settings, onSit } = props;
  const mine = useStore(seats).some((each) => each.path === path);
  return (
    <li className="entry house-entry">
      <div className="grow">
        <h2>
          <bdi>{settings.name}</bdi>
        </h2>
        <p className="row wrap muted small">
          {settings.blackjack ? <Seats row={row} /> : `${t.house.players(row.people)} ·`}{" "}
          {limitsOf(settings)}
        </p>
        <Edge settings={settings} />
        <RuleList settings={settings} />
      </div>
      <div className="row wrap">
        <a className="button" href={`#/${path}`}>
          {mine ? t.poker.return : t.poker.watch}
        </a>
        {!mine && row.freeSeats > 0 && (
          <Button className="accent" onClick={onSit}>
            {t.poker.sit}
          </Button>
        )}
      </div>
    </li>
  );
}

export function HouseLobby({ game }: { game: HouseGameName }) {
  const query = useQuery(() => casino[game].list(), useTicks(REFRESH_MS));
  const [chosen, setChosen] = useState<TableSummary>();
  return (
    <div className="page">
      <Title text={t.menu.screens[game].title}>
        <a href={`#/rounds/${game}`}>{t.house.myRounds}</a>
      </Title>
      <MaintenanceBanner news={query.data?.[0]?.maintenance?.message} />
      <p className="muted">{t.house.about[game]}</p>
      <Loaded query={query}>
        {(tables) =>
          tables.length === 0 ? (
            <Empty>{t.poker.noTables}</Empty>
          ) : (
            <ul className="list" aria-label={t.poker.tables}>
              {tables.map(
                (row) =>
                  row.settings && (
                    <Row
                      key={row.tableId}
                      path={`${game}/${row.tableId}`}
                      row={row}
                      settings={row.settings}
                      onSit={() => setChosen(row)}
                    />
                  ),
              )}
            </ul>
          )
        }
      </Loaded>
      {chosen?.settings && (
        <BuyIn
          game={game}
          settings={chosen.settings}
          where={{ tableId: chosen.tableId }}
          onClose={() => setChosen(undefined)}
        />
      )}
    </div>
  );
}
