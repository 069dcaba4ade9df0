import { toDate } from "@croupier/sdk";

import { casino } from "../casino";
import { chips, signed, tone, when } from "../format";
import { useQuery } from "../hooks";
import { Cards } from "../table/card";
import { t } from "../text";
import { Pager, usePages } from "../ui/pager";
import { Empty, Loaded, Title } from "../ui/parts";

export function Hands() {
  const pages = usePages();
  const pageToken = pages.token;
  const query = useQuery(() => casino.api.tables.listHands({ pageSize: 20, pageToken }), pageToken);
  return (
    <div className="page">
      <Title text={t.poker.myHands} />
      <Loaded query={query}>
        {({ hands, nextPageToken }) => (
          <>
            {hands.length === 0 ? (
              <Empty>
                <p>{t.poker.noHands}</p>
                <a className="button primary" href="#/poker">
                  {t.poker.findTable}
                </a>
              </Empty>
            ) : (
              <ul className="list hands">
                {hands.map(({ handId, tableName, number, startTime, cards, board, net, rake }) => (
                  <li key={handId}>
                    <a href={`#/hands/${handId}`}>
                      <span className="grow">
                        <bdi>{tableName}</bdi>
                        {t.poker.handNumber(chips(number))}
                        <small className="muted">
                          {when(toDate(startTime))}
                          {rake > 0 && ` · ${t.play.rake} ${chips(rake)}`}
                        </small>
                      </span>
                      <span className="row wrap dealt">
                        <Cards cards={cards} />
                        <Cards cards={board} />
                      </span>
                      <b className={`number ${tone(net)}`}>{signed(net)}</b>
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
