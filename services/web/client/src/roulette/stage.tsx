import type { GetLayoutResponse, Spot } from "@croupier/sdk/roulette";
import { useState } from "react";

import { classes } from "../format";
import type { Bubble } from "../table/emotes";
import { t } from "../text";
import { Earlier } from "./earlier";
import { Layout } from "./layout";
import { kindName, spotName, termsOf } from "./names";
import { OddsTable } from "./odds";
import type { Scene } from "./spin";
import { describe, NO_CHIPS, type Pile } from "./stakes";
import { Wheel } from "./wheel";

/** Emotes beyond these would cover the layout. */
const MAX_BUBBLES = 2;

/** The felt: the wheel, the last numbers, the layout, and the terms of the spot that is aimed at. */
export function Stage(props: {
  layout: GetLayoutResponse;
  scene: Scene;
  piles: Map<string, Pile>;
  bubbles: Bubble[];
  onBet: (spot: Spot) => void;
  onOdds: () => void;
}) {
  const { layout, scene, piles, bubbles, onBet, onOdds } = props;
  const { round, seats, spinning, last } = scene;
  const [aimedId, setAimedId] = useState("");
  const aimed = layout.spots.find(({ spotId }) => spotId === aimedId);
  const told = aimed ?? layout.spots[0];
  const { result, earlierResults = [] } = round ?? last ?? {};
  return (
    <div className={classes("wheel-table", spinning && "spinning")}>
      <div className="aimed">
        {told && (
          <p>
            <span>
              <b>{aimed ? spotName(aimed) : kindName(told.kind)}</b>{" "}
              {describe(piles.get(aimedId) ?? NO_CHIPS)}
            </span>{" "}
            <span>{termsOf(told)}</span>
          </p>
        )}
        <button onClick={onOdds}>{t.roulette.allBets}</button>
      </div>
      <Earlier results={result ? [result, ...earlierResults] : earlierResults} />
      <OddsTable spots={layout.spots} />
      <Layout
        {...{ layout, piles, aimed, onBet }}
        result={round?.result}
        onAim={({ spotId }) => setAimedId(spotId)}
      />
      <Wheel pockets={layout.pockets} result={last?.result} spinning={spinning} />
      <div className="gestures" aria-hidden>
        {bubbles.slice(-MAX_BUBBLES).map(({ seat, text }, index) => (
          <p key={index} className="caption">
            <bdi>{seats.find((each) => each.seat === seat)?.name}</bdi> <b>{text}</b>
          </p>
        ))}
      </div>
    </div>
  );
}
