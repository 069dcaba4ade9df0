import {
  Color,
  type GetLayoutResponse,
  type Pocket,
  type Spot,
  SpotKind,
} from "@croupier/sdk/roulette";
import { type CSSProperties, memo, type SyntheticEvent, useId, useMemo } from "react";

import { classes } from "../format";
import { t } from "../text";
import { locale } from "../text/language";
import { useArrows, useTouch } from "./aim";
import { type Axis, CLOTH, type Place, placesOf } from "./geometry";
import { colorClass, printed, spotName, termsOf } from "./names";
import { describe, NO_CHIPS, type Pile } from "./stakes";

const words = t.roulette;
const compact = new Intl.NumberFormat(locale, { notation: "compact" });
/** With chips on more spots than this, only the player's own show their amounts. */
const CROWD = 40;
const COLORS: Partial<Record<string, Color>> = { red: Color.RED, black: Color.BLACK };

/** Where a place starts and how far it goes, as shares of the cloth. */
function position(place: Place): CSSProperties {
  const shares = (axis: Axis) => {
    const [[start, end], [first, last]] = [place[axis], CLOTH[axis]];
    const share = (cells: number) => `${(100 * cells) / (last - first)}%`;
    return { [`--${axis}`]: share(start - first), [`--${axis}-size`]: share(end - start) };
  };
  return { ...shares("along"), ...shares("across") };
}

interface SpotProps extends Pile {
  place: Place;
  color?: Color;
  /** It is the one that is aimed at. */
  current: boolean;
  /** It is the layout's one stop for the Tab key. */
  tabStop: boolean;
  /** The spot that is aimed at covers this number. */
  covered: boolean;
  outcome?: "won" | "lost";
}

// Its properties are plain values, so that another player's bet redraws only the spot that it is on.
const SpotButton = memo(function SpotButton(props: SpotProps) {
  const { place, color, current, tabStop, covered, outcome, mine, others } = props;
  const { spot, onLine } = place;
  const straight = spot.kind === SpotKind.STRAIGHT;
  const shape = onLine ? "on-line" : straight ? "cell" : "cell outside";
  const mark = (whose: string, amount: bigint) =>
    amount > 0 && (
      <i
        key={whose + String(amount)}
        className={whose}
        data-text={compact.format(amount).replace(/\s/, "")}
      />
    );
  return (
    <button
      className={classes(
        "spot",
        shape,
        !!color && colorClass({ color }),
        covered && "covered",
        current && "current",
      )}
      style={position(place)}
      tabIndex={tabStop ? 0 : -1}
      data-spot={spot.spotId}
      data-outcome={outcome}
      aria-label={`${spotName(spot)}. ${describe(props)}`.trim()}
      aria-description={termsOf(spot)}
    >
      {!onLine && <span aria-hidden>{printed(spot)}</span>}
      {mark("their-chips", others)}
      {mark("my-chips", mine)}
    </button>
  );
});

/** The cloth, with a button for each spot and everyone's chips. */
export function Layout(props: {
  layout: GetLayoutResponse;
  piles: Map<string, Pile>;
  result?: Pocket;
  aimed?: Spot;
  onAim: (spot: Spot) => void;
  onBet: (spot: Spot) => void;
}) {
  const { layout, piles, result, aimed, onAim, onBet } = props;
  const { spots, pockets } = layout;
  const places = useMemo(() => placesOf(spots), [spots]);
  const help = useId();
  const byId = (use: (spot: Spot) => void) => (spotId?: string) => {
    const spot = spots.find((each) => each.spotId === spotId);
    if (spot) use(spot);
  };
  const byTarget = (use: (spot: Spot) => void) => (event: SyntheticEvent) =>
    byId(use)((event.target as HTMLElement).dataset.spot);
  const touch = useTouch(byId(onAim), byId(onBet));
  const onKeyDown = useArrows(places);
  return (
    <div
      className={classes("baize", piles.size > CROWD && "crowded")}
      role="toolbar"
      aria-label={words.layout}
      aria-describedby={help}
      {...touch}
      onKeyDown={onKeyDown}
      onFocus={byTarget(onAim)}
      onMouseMove={byTarget(onAim)}
      onClick={byTarget(onBet)}
    >
      <p id={help} hidden>
        {words.keys}
      </p>
      {places.map((place) => {
        const { spotId, kind, numbers } = place.spot;
        const own = kind === SpotKind.STRAIGHT ? numbers[0] : undefined;
        return (
          <SpotButton
            key={spotId}
            place={place}
            color={pockets.find(({ number }) => number === own)?.color ?? COLORS[spotId]}
            current={place.spot === aimed}
            tabStop={spotId === (aimed?.spotId ?? "0")}
            covered={own !== undefined && !result && !!aimed?.numbers.includes(own)}
            outcome={result && (numbers.includes(result.number) ? "won" : "lost")}
            {...(piles.get(spotId) ?? NO_CHIPS)}
          />
        );
      })}
    </div>
  );
}
