import type { Symbol } from "@croupier/sdk/slots";
import type { ReactNode } from "react";

import { t } from "../text";
import { theme } from "../theme";

const LEAF = "#2f9e55";
const STEM = { fill: "none", stroke: "#6b4a23", strokeWidth: 2.5, strokeLinecap: "round" } as const;
const shine = (x: number, y: number) => (
  <ellipse
    cx={x}
    cy={y}
    rx="3.5"
    ry="2.2"
    fill="#fff"
    opacity=".55"
    transform={`rotate(-35 ${x} ${y})`}
  />
);

/** The built-in machines' symbols, each in a box of 64 by 64. */
const DRAWINGS = new Map<string, ReactNode>(
  Object.entries({
    seven: (
      <path
        d="M12 8h41v9C42 28 37 41 36 57H21c2-15 8-27 18-37H20l-2 5h-6z"
        fill="#d92b2b"
        stroke="#7d1212"
        strokeWidth="2.5"
        strokeLinejoin="round"
      />
    ),
    bar: (
      <>
        <rect x="3" y="18" width="58" height="28" rx="5" fill="#1d2127" />
        {/* eslint-disable-next-line no-restricted-syntax -- The word is the symbol's picture. */}
        <text x="32" y="40" textAnchor="middle" fontSize="21" fontWeight="800" fill="#fff">
          BAR
        </text>
      </>
    ),
    bell: (
      <>
        <circle cx="32" cy="52" r="6" fill="#9a6a0c" />
        <path
          d="M28 9a4 4 0 0 1 8 0c17 5 9 28 20 37v4H8v-4c11-9 3-32 20-37z"
          fill="#f2b824"
          stroke="#9a6a0c"
          strokeWidth="2"
          strokeLinejoin="round"
        />
        {shine(25, 20)}
      </>
    ),
    hat: (
      <>
        <path d="M16 40c0-14 3-27 9-27 3 0 4 3 7 3s4-3 7-3c6 0 9 13 9 27z" fill="#b0722f" />
        <path d="M16.3 33c10 3 21 3 31.4 0l.3 8H16z" fill="#4d2c11" />
        <path d="M2 30c6 12 54 12 60 0 1 14-13 21-30 21S1 44 2 30z" fill="#935a21" />
      </>
    ),
    pistol: (
      <>
        <path d="M11 29h13l-3 10v13H5c0-10 2-17 6-23z" fill="#935a21" />
        <path d="M23 33c0 10 12 10 12 0" {...STEM} stroke="#49525e" />
        <path d="M11 30l4-9-4-4 3-2 6 4h36l2-3h3v11H40v7H22z" fill="#7b8796" />
        <rect x="23" y="18" width="15" height="13" rx="3" fill="#49525e" />
      </>
    ),
    cactus: (
      <g fill="none" stroke={LEAF} strokeLinecap="round" strokeLinejoin="round">
        <path d="M32 12v40" strokeWidth="14" />
        <path d="M14 22v8q0 8 14 8M50 16v7q0 8-14 8" strokeWidth="9" />
        <path d="M29.5 12v42M34.5 12v42" stroke="#1d7039" />
        <path d="M17 57h30" stroke="#d2a25a" strokeWidth="6" />
      </g>
    ),
    cherry: (
      <>
        <path d="M19 36Q24 18 38 8q-1 16 6 30" {...STEM} />
        <path d="M38 8q12-4 19 7-13 4-19-7z" fill={LEAF} />
        <circle cx="18" cy="43" r="12" fill="#d92b2b" />
        <circle cx="44" cy="46" r="12" fill="#b81d2c" />
        {shine(14, 38)}
        {shine(40, 41)}
      </>
    ),
    lemon: (
      <>
        <path
          d="M6 44q-2 6 5 6c16 10 45 0 46-24q5-8-4-10C36 4 7 16 6 44z"
          fill="#f7d428"
          stroke="#c9a209"
          strokeWidth="2"
        />
        {shine(23, 25)}
      </>
    ),
    orange: (
      <>
        <circle cx="32" cy="36" r="23" fill="#f58a1f" />
        <path d="M31 15q5-13 19-9-5 13-19 9z" fill={LEAF} />
        {shine(21, 26)}
      </>
    ),
    grapes: (
      <>
        <path d="M32 18V5" {...STEM} />
        <path d="M33 12q8-10 18-5-7 10-18 5z" fill={LEAF} />
        {[
          [32, 52],
          [24, 40],
          [40, 40],
          [16, 26],
          [48, 26],
          [32, 26],
        ].map(([x, y], index) => (
          <circle
            key={index}
            cx={x}
            cy={y}
            r="9.5"
            fill="#8146c2"
            stroke="#54278a"
            strokeWidth="1.5"
          />
        ))}
        {shine(29, 22)}
      </>
    ),
    melon: (
      <>
        <path d="M2 20a30 30 0 0 0 60 0z" fill={LEAF} />
        <path d="M7 20a25 25 0 0 0 50 0z" fill="#ee4b5a" stroke="#e9f5d0" strokeWidth="2" />
        <path d="M19 27l-1 3M27 33l-.5 3M37 33l.5 3M45 27l1 3M32 25v3" {...STEM} stroke="#2b1a1a" />
      </>
    ),
    banana: (
      <>
        <path
          d="M47 12c2 20-14 34-41 30l-1 5c26 18 63-1 48-35z"
          fill="#f7d428"
          stroke="#c9a209"
          strokeWidth="2"
          strokeLinejoin="round"
        />
        <path d="M49 7l1 6" {...STEM} strokeWidth="6" />
      </>
    ),
  }),
);

/** The theme's image for a symbol, or else a drawing, or else the machine's own characters. */
export function SymbolArt({ symbol }: { symbol: Pick<Symbol, "symbolId" | "name" | "icon"> }) {
  const image = theme.symbols.get(symbol.symbolId);
  const name = t.slots.nameOf(symbol);
  if (image) return <img className="symbol" src={image} alt={name} />;
  const text = symbol.icon || name;
  return (
    <svg className="symbol" viewBox="0 0 64 64" role="img" aria-label={name}>
      {DRAWINGS.get(symbol.symbolId) ?? (
        <text
          x="32"
          y="32"
          textAnchor="middle"
          dominantBaseline="central"
          fontSize={Math.min(44, 90 / text.length)}
          fill="#1d2127"
        >
          {text}
        </text>
      )}
    </svg>
  );
}
