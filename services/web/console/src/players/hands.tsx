// A player's finished hands and rounds, as they saw them.

import { chips } from "@client/format";
import { useQuery } from "@client/hooks";
import { Glimpse } from "@client/house/rounds";
import { Player as Replay } from "@client/poker/replayer";
import { Cards } from "@client/table/card";
import { Loaded } from "@client/ui/parts";
import type { HouseGameName } from "@croupier/sdk";

import { api } from "../api";
import { HOUSE_GAMES } from "../tables/games";
import { DataTable } from "../ui/data-table";
import { Link, pathOf } from "../ui/links";
import { Paged } from "../ui/paged";
import { Badge, Time, useTitle } from "../ui/screen";
import { Change } from "./statement";

const pageSize = 25;

export function Hands({ player }: { player: string }) {
  return (
    <Paged load={(pageToken) => api.tables.listPlayerHands({ player, pageSize, pageToken })}>
      {({ hands }) => (
        <DataTable
          label="Poker hands"
          rows={hands}
          empty="This player has finished no hand."
          columns={[
            {
              title: "Hand",
              cell: ({ handId, number }) => (
                <Link to={["players", player, "hands", handId]}>Hand {chips(number)}</Link>
              ),
            },
            {
              title: "Table",
              cell: ({ tableName, tournamentId }) => (
                <>
                  <bdi>{tableName}</bdi> {tournamentId && <Badge>Tournament chips</Badge>}
                </>
              ),
            },
            { title: "When", cell: ({ startTime }) => <Time of={startTime} /> },
            { title: "Cards", cell: ({ cards }) => <Cards cards={cards} /> },
            { title: "Board", cell: ({ board }) => <Cards cards={board} /> },
            { title: "Result", kind: "number", cell: ({ net }) => <Change amount={net} /> },
          ]}
        />
      )}
    </Paged>
  );
}

export function Rounds({ player, game }: { player: string; game: HouseGameName }) {
  const request = { player, game: HOUSE_GAMES[game], pageSize };
  return (
    <Paged load={(pageToken) => api.house.listPlayerRounds({ ...request, pageToken })}>
      {({ rounds }) => (
        <DataTable
          label="Rounds"
          rows={rounds}
          empty="This player has finished no round."
          columns={[
            { title: "When", cell: ({ startTime }) => <Time of={startTime} /> },
            { title: "Table", cell: ({ settings }) => <bdi>{settings?.name}</bdi> },
            { title: "Round", cell: ({ roundId }) => <code>{roundId}</code> },
            { title: "Outcome", cell: (record) => <Glimpse record={record} /> },
            { title: "Staked", kind: "number", cell: ({ staked }) => chips(staked) },
            { title: "Result", kind: "number", cell: ({ net }) => <Change amount={net} /> },
          ]}
        />
      )}
    </Paged>
  );
}

export function HandReplay({ player, handId }: { player: string; handId: string }) {
  const query = useQuery(() => api.tables.getPlayerHand({ player, handId }));
  useTitle("Replay");
  return (
    <Loaded query={query}>
      {({ hand }) =>
        hand && <Replay record={hand} back={pathOf("players", player, "hands")} seenBy={player} />
      }
    </Loaded>
  );
}
