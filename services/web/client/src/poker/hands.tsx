import { toDate } from "@croupier/sdk";
import type { HandSummary } from "@croupier/sdk/tables";

import { casino } from "../casino";
import { chips, signed, tone, when } from "../format";
import { useQuery } from "../hooks";
import { Cards } from "../table/card";
import { t } from "../text";
import { shownName } from "../tournaments/describe";
import { Pager, usePages } from "../ui/pager";
import { Empty, Loaded, Title } from "../ui/parts";

function Row({ hand }: { hand: HandSummary }) {
  const { handId, tableName, tournamentId, number, startTime, cards, board, net, rake } = hand;
  return (
    <li>
      <a href={`#/hands/${handId}`}>
        <span className="grow">
          <bdi>{tournamentId ? shownName(tableName) : tableName}</bdi>
          {t.poker.handNumber(chips(number))}
          <small className="muted">
            {when(toDate(startTime))}
            {rake > 0 && ` · ${t.play.rake} ${chips(rake)}`}
            {tournamentId && ` · ${t.tournaments.hand}`}
          </small>
        </span>
        <span className="row wrap dealt">
          <Cards cards={cards} />
          <Cards cards={board} />
        </span>
        {/* Tournament chips are neither a gain nor a loss to the wallet. */}
        <b className={`number ${tournamentId ? "muted" : tone(net)}`}>
          {signed(net)}
          {tournamentId && <small>{t.tournaments.tournamentChips}</small>}
        </b>
      </a>
    </li>
  );
}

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
                {hands.map((hand) => (
                  <Row key={hand.handId} hand={hand} />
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
