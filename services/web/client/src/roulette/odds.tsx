import { type Spot } from "@croupier/sdk/roulette";
import { Wheel } from "@croupier/sdk/tables";
import { memo, useState } from "react";

import { chips } from "../format";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Select } from "../ui/parts";
import { edgeOf, kindName, spotName, termsOf } from "./names";
import { describe, NO_CHIPS, type Pile } from "./stakes";

const words = t.roulette;

/** The spots of one kind all have the same terms. */
function firstOfKinds(spots: Spot[]): Spot[] {
  return spots.filter((each) => each === spots.find(({ kind }) => kind === each.kind));
}

export const OddsTable = memo(function OddsTable({ spots }: { spots: Spot[] }) {
  return (
    <table className="roulette-odds">
      <thead>
        <tr>
          <th>{words.bet}</th>
          <th className="number">{words.pays}</th>
          <th className="number">{words.limits}</th>
          <th className="number">{words.edge}</th>
        </tr>
      </thead>
      <tbody>
        {firstOfKinds(spots).map((each) => (
          <tr key={each.kind}>
            <td>{kindName(each.kind)}</td>
            <td className="number">{chips(each.pays)}:1</td>
            <td className="number">
              {chips(each.minBet)}–{chips(each.maxBet)}
            </td>
            <td className="number">{edgeOf(each)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
});

/** Every kind of bet with its terms, and a way to any spot that takes no fine aim. */
export function Odds(props: {
  spots: Spot[];
  wheel: Wheel;
  piles: Map<string, Pile>;
  /** What a press adds to a spot. Absent while the player cannot bet. */
  chip?: number;
  onBet: (spot: Spot) => Promise<unknown>;
  onClose: () => void;
}) {
  const { spots, wheel, piles, chip, onBet, onClose } = props;
  const [busy, run] = useAction();
  const [spot, setSpot] = useState(spots[0]);
  const choose = (spotId: string) => setSpot(spots.find((each) => each.spotId === spotId));
  return (
    <Dialog title={words.allBets} onClose={onClose}>
      {spot && (
        <>
          <Select
            label={words.kind}
            options={firstOfKinds(spots).map(({ kind }) => [kind, kindName(kind)])}
            value={spot.kind}
            onChange={(kind) => setSpot(spots.find((each) => each.kind === kind))}
          />
          <Select
            label={words.spot}
            options={spots
              .filter(({ kind }) => kind === spot.kind)
              .map((each) => [each.spotId, spotName(each)])}
            value={spot.spotId}
            onChange={choose}
          />
          <p className="small" role="status">
            {termsOf(spot)}. {describe(piles.get(spot.spotId) ?? NO_CHIPS)}
          </p>
          <Button
            className="primary"
            disabled={busy || !chip}
            onClick={() => run(() => onBet(spot))}
          >
            {chip ? words.betAmount(chips(chip)) : words.cannotBet}
          </Button>
        </>
      )}
      <OddsTable spots={spots} />
      <p className="muted small">
        {words.aboutEdge} {wheel === Wheel.LA_PARTAGE && `${t.house.partage}.`}
      </p>
      <p className="muted small">{words.aboutTouch}</p>
      <p className="muted small keys">{words.keys}</p>
    </Dialog>
  );
}
