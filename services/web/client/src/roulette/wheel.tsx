import type { Pocket } from "@croupier/sdk/roulette";
import { type CSSProperties, memo } from "react";

import { classes } from "../format";
import { colorClass } from "./names";
import { ROLL_MS } from "./spin";

/** A slice of a ring, centred on twelve o'clock. */
function slice(inner: number, outer: number, count: number): string {
  const [x, y] = [Math.sin(Math.PI / count), -Math.cos(Math.PI / count)];
  const arc = (radius: number, sweep: 0 | 1) =>
    `A${radius} ${radius} 0 0 ${sweep} ${(sweep ? x : -x) * radius} ${y * radius}`;
  return `M${-x * outer} ${y * outer}${arc(outer, 1)}L${x * inner} ${y * inner}${arc(inner, 0)}z`;
}

const Rotor = memo(function Rotor({ pockets }: { pockets: Pocket[] }) {
  const count = pockets.length;
  return (
    <svg viewBox="-100 -100 200 200">
      {pockets.map((pocket, index) => (
        <g key={pocket.number} transform={`rotate(${(360 * index) / count})`}>
          <path className={colorClass(pocket)} d={slice(56, 86, count)} />
          <text y={-75.5}>{pocket.label}</text>
        </g>
      ))}
      <circle className="wheel-pits" r={63.5} />
      <circle className="wheel-ring" r={71} />
      <circle className="wheel-ring" r={86} />
      <circle className="wheel-cone" r={56} />
      <circle className="wheel-ring" r={42} opacity={0.35} />
      <g className="wheel-turret">
        {[0, 90, 180, 270].map((angle) => (
          <g key={angle} transform={`rotate(${angle})`}>
            <path d="M-2.5 0L-1 -30h2L2.5 0z" />
            <circle cy={-31} r={3.5} />
          </g>
        ))}
        <circle r={9} />
      </g>
    </svg>
  );
});

/** The wheel turns until `result` is at the top, with the ball in it. */
export function Wheel(props: { pockets: Pocket[]; result?: Pocket; spinning: boolean }) {
  const { pockets, result, spinning } = props;
  const index = pockets.findIndex(({ number }) => number === result?.number);
  const angle = Math.max(0, index) / pockets.length;
  const style = { "--to": `${angle}turn`, "--spin": `${ROLL_MS}ms` };
  return (
    <div className="wheel" style={style as CSSProperties} aria-hidden>
      <div className="wheel-rotor">
        <Rotor pockets={pockets} />
        {result && (
          <div className="wheel-orbit">
            <div className="wheel-ball" />
          </div>
        )}
      </div>
      {result && !spinning && (
        <b className={classes("wheel-result", colorClass(result))}>{result.label}</b>
      )}
    </div>
  );
}
