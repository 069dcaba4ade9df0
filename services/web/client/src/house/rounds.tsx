import { type HouseGameName, toDate } from "@croupier/sdk";
import type { RoundRecord } from "@croupier/sdk/house";

import { casino } from "../casino";
import { chips, signed, tone, when } from "../format";
import { useQuery } from "../hooks";
import { Cards } from "../table/card";
import { t } from "../text";
import { Pager, usePages } from "../ui/pager";
import { Empty, Loaded, Title } from "../ui/parts";
import { Ball } from "./ball";

export function Glimpse({ record: { round, seat } }: { record: RoundRecord }) {
  if (round.case !== "blackjack")
    return round.value?.result && <Ball pocket={round.value.result} />;
  const own = round.value.players.find((player) => player.seat === seat);
  return (
    <span className="row wrap dealt">
      {own?.hands.map(({ cards }, index) => (
        <Cards key={index} cards={cards} />
      ))}
      <small className="muted">{t.blackjack.against(round.value.dealer?.total ?? 0)}</small>
    </span>
  );
}

export function Rounds({ game }: { game: HouseGameName }) {
  const pages = usePages();
  const pageToken = pages.token;
  const query = useQuery(() => casino[game].rounds({ pageSize: 20, pageToken }), pageToken);
  return (
    <div className="page">
      <Title text={t.house.myRounds} detail={t.menu.games[game]} back={game} />
      <Loaded query={query}>
        {({ rounds, nextPageToken }) => (
          <>
            {rounds.length === 0 ? (
              <Empty>
                <p>{t.house.noRounds}</p>
                <a className="button primary" href={`#/${game}`}>
                  {t.poker.findTable}
                </a>
              </Empty>
            ) : (
              <ul className="list hands">
                {rounds.map((record) => (
                  <li key={record.roundId}>
                    <a href={`#/rounds/${game}/${record.roundId}`}>
                      <span className="grow">
                        <bdi>{record.settings?.name}</bdi>
                        <small className="muted">
                          {when(toDate(record.startTime))} · {t.report.staked}{" "}
                          {chips(record.staked)}
                        </small>
                      </span>
                      <Glimpse record={record} />
                      <b className={`number ${tone(record.net)}`}>{signed(record.net)}</b>
                    </a>
                  </li>
                ))}
              </ul>
            )}
            <Pager pages={pages} next={nextPageToken} />
          </>
        )}
      </Loaded>
    </div>
  );
}
