import { toDate } from "@croupier/sdk";
import { useState } from "react";

import { casino } from "../casino";
import { chips, signed, tone, when } from "../format";
import { useQuery } from "../hooks";
import { Empty, Loaded, Title } from "../ui/parts";
import { Cards } from "./card";

export function Hands() {
  const [tokens, setTokens] = useState<string[]>([]);
  const pageToken = tokens.at(-1);
  const query = useQuery(() => casino.api.tables.listHands({ pageSize: 20, pageToken }), pageToken);
  return (
    <div className="page">
      <Title text="My hands" />
      <Loaded query={query}>
        {({ hands, nextPageToken }) => (
          <>
            {hands.length === 0 ? (
              <Empty>
                <p>You have not played a hand yet.</p>
                <a className="button primary" href="#/poker">
                  Find a table
                </a>
              </Empty>
            ) : (
              <ul className="list hands">
                {hands.map(({ handId, tableName, number, startTime, cards, board, net }) => (
                  <li key={handId}>
                    <a href={`#/hands/${handId}`}>
                      <span className="grow">
                        <bdi>{tableName}</bdi>, hand {chips(number)}
                        <small className="muted">{when(toDate(startTime))}</small>
                      </span>
                      <span className="row dealt">
                        <Cards cards={cards} />
                        <Cards cards={board} />
                      </span>
                      <b className={`number ${tone(net)}`}>{signed(net)}</b>
                    </a>
                  </li>
                ))}
              </ul>
            )}
            <div className="row centred">
              {pageToken && <button onClick={() => setTokens(tokens.slice(0, -1))}>Newer</button>}
              {nextPageToken && nextPageToken !== pageToken && (
                <button onClick={() => setTokens([...tokens, nextPageToken])}>Older</button>
              )}
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}
