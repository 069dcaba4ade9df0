import { chips, counted } from "@client/format";
import { useKept } from "@client/hooks";
import { Loaded, Segments } from "@client/ui/parts";
import { type ChipFlow, Scope } from "@croupier/sdk/accounts";

import { api } from "../api";
import { useData } from "../hooks";
import { may } from "../session";
import { type Column, DataTable } from "../ui/data-table";
import { Link, PlayerLink } from "../ui/links";
import { Screen, Time } from "../ui/screen";

const PERIODS = [
  [1, "Today"],
  [7, "7 days"],
  [30, "30 days"],
] as const;

const inHands = (amount: bigint, hands: number) =>
  `${chips(amount)} in ${counted(hands, "hand", "hands")}`;

const COLUMNS: Column<ChipFlow>[] = [
  { title: "From", cell: ({ loser }) => <PlayerLink who={loser} /> },
  { title: "To", cell: ({ winner }) => <PlayerLink who={winner} /> },
  { title: "Chips lost", kind: "number", cell: (flow) => inHands(flow.chips, flow.hands) },
  { title: "Won back", kind: "number", cell: (flow) => inHands(flow.chipsBack, flow.handsBack) },
  { title: "Last hand", cell: ({ lastHandTime }) => <Time of={lastHandTime} /> },
];

const REPLAY: Column<ChipFlow> = {
  title: "Replay",
  kind: "buttons",
  cell: ({ loser, largestHandId }) => (
    <Link to={["players", loser?.playerId ?? "", "hands", largestHandId]}>Replay the largest</Link>
  ),
};

export function Flows() {
  const [days, setDays] = useKept<number>("days", 7);
  const query = useData(() => api.moderation.findChipFlows({ days }), { key: days });
  return (
    <Screen
      title="Chip flows"
      detail="Pairs where one player keeps losing to the other at poker. A weak player also loses to a strong one, so read the hands before you act."
      buttons={<Segments label="Period" options={PERIODS} value={days} onChange={setDays} />}
    >
      <Loaded query={query}>
        {({ flows }) => (
          <DataTable
            label="One-way flows"
            rows={flows}
            empty="No pair stands out in these days."
            columns={may(Scope.SUPPORT) ? [...COLUMNS, REPLAY] : COLUMNS}
          />
        )}
      </Loaded>
    </Screen>
  );
}
