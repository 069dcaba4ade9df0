import { chips } from "../format";
import { chipColor } from "../table/stack";
import { t } from "../text";

const ROUND_AMOUNTS = [1, 10, 100, 1000, 10_000, 100_000].flatMap((unit) =>
  unit === 1 ? [1, 5] : [unit, unit * 2.5, unit * 5],
);
const OFFERED = 5;

/** A few amounts to bet with: the smallest bet, and the next round ones up to `max`. */
export function chipValues(min: bigint | number, max: bigint | number): number[] {
  const larger = ROUND_AMOUNTS.filter((amount) => amount > min && amount <= max);
  return [Number(min), ...larger].slice(0, OFFERED);
}

/** Chooses one of `values`. Those above `most` cannot be chosen. */
export function ChipPicker(props: {
  values: number[];
  value: number;
  most?: bigint | number;
  onChange: (value: number) => void;
}) {
  return (
    <div className="chip-picker" role="group" aria-label={t.house.chip}>
      {props.values.map((value) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          disabled={value > (props.most ?? value)}
          onClick={() => props.onChange(value)}
        >
          <span className="chip" style={{ color: chipColor(value) }} />
          <b>{chips(value)}</b>
        </button>
      ))}
    </div>
  );
}
