// One past round: what happened, why it came out so, and its proof.

import { type HouseGameName, roundFile, toDate, toHex } from "@croupier/sdk";
import type { RoundRecord } from "@croupier/sdk/house";
import type { Round } from "@croupier/sdk/roulette";
import { useMemo } from "react";

import { Review } from "../blackjack/review";
import { casino } from "../casino";
import { chips, signed, tone, when } from "../format";
import { useQuery } from "../hooks";
import { previousPath } from "../route";
import { Breakdown } from "../screens/breakdown";
import { download } from "../screens/download";
import { t } from "../text";
import { Icon } from "../ui/icon";
import { CheckMark, Loaded, Title } from "../ui/parts";
import { Ball } from "./ball";
import { outcome } from "./outcome";
import { recordOf } from "./record";

const words = t.house;
const COMMAND = "croupier verify";
const OUTSIDE_SPOTS = new Map(Object.entries(words.spots));

function Bets({ round: { result, bettors } }: { round: Round }) {
  return (
    <section className="panel stack">
      {result && (
        <h2 className="row wrap">
          {words.ballLandedOn} <Ball pocket={result} />
        </h2>
      )}
      <ul className="stack">
        {bettors[0]?.bets.map(({ spotId, amount, net }) => (
          <li key={spotId} className="row wrap apart">
            <b>{OUTSIDE_SPOTS.get(spotId) ?? spotId.replaceAll("-", ", ")}</b>{" "}
            <span className="muted">{words.betAndNet(chips(amount), signed(net))}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Proof({ game, record }: { game: HouseGameName; record: RoundRecord }) {
  const check = useMemo(() => casino[game].verify(record), [game, record]);
  const { commitment, proof } = record.round.value ?? {};
  const file = `${game}-${record.roundId}.json`;
  return (
    <section className="panel stack">
      <h2>
        <CheckMark check={check} of="Round" />
      </h2>
      <p>
        {check.reason ? t.common.checkReasons[check.reason] : words.verified}{" "}
        {proof && t.poker.workedOut}
      </p>
      {proof && commitment && (
        <>
          <p className="muted small">
            {words.commitment} <code>{toHex(commitment)}</code>
          </p>
          <p className="muted small">
            {words.seed} <code>{toHex(proof.seed)}</code>
          </p>
          <button onClick={() => download(file, roundFile(record))}>
            <Icon name="download" /> {words.download}
          </button>
          <p className="muted small">
            {words.checkWith} <code>{COMMAND}</code>
          </p>
        </>
      )}
    </section>
  );
}

export function RoundScreen({ game, roundId }: { game: HouseGameName; roundId: string }) {
  const query = useQuery(() => recordOf(game, roundId));
  const from = previousPath();
  const back = from?.startsWith(`${game}/`) || from === "statement" ? from : `rounds/${game}`;
  return (
    <div className="page">
      <Title
        text={query.data?.settings?.name ?? t.menu.games[game]}
        detail={query.data && when(toDate(query.data.startTime))}
        back={back}
      />
      <Loaded query={query}>
        {(record) => {
          const { round, net, oddsCost, mistakesCost } = record;
          const luck = Number(net) + oddsCost + mistakesCost;
          return (
            <>
              <section className="panel stack">
                <h2 className={tone(net)}>{outcome(net)}</h2>
                <Breakdown {...{ game, oddsCost, mistakesCost, luck }} />
              </section>
              {round.case === "blackjack" && <Review record={record} round={round.value} />}
              {round.case === "roulette" && <Bets round={round.value} />}
              <Proof game={game} record={record} />
            </>
          );
        }}
      </Loaded>
    </div>
  );
}
