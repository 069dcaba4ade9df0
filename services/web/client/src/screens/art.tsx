// The pictures on the menu.

import { type Card, Rank, Suit } from "@croupier/sdk/cards";

import { SymbolArt } from "../slots/symbols";
import { PlayingCard } from "../table/card";

const FAN: Pick<Card, "rank" | "suit">[] = [
  { rank: Rank.TEN, suit: Suit.CLUBS },
  { rank: Rank.JACK, suit: Suit.DIAMONDS },
  { rank: Rank.QUEEN, suit: Suit.CLUBS },
  { rank: Rank.KING, suit: Suit.HEARTS },
  { rank: Rank.ACE, suit: Suit.SPADES },
];

const BLACKJACK = [
  { rank: Rank.JACK, suit: Suit.HEARTS },
  { rank: Rank.ACE, suit: Suit.SPADES },
];

export function Fan({ cards = FAN }) {
  return (
    <div className="fan" aria-hidden>
      {cards.map((card, index) => (
        <div key={index} style={{ rotate: `${(index - (cards.length - 1) / 2) * 13}deg` }}>
          <PlayingCard card={card} />
        </div>
      ))}
    </div>
  );
}

function Reels() {
  return (
    <div className="little-reels" aria-hidden>
      {["cherry", "seven", "cactus"].map((id) => (
        <SymbolArt key={id} symbol={{ symbolId: id, name: id, icon: "" }} />
      ))}
    </div>
  );
}

function Wheel() {
  const pockets = { r: 32, fill: "none", strokeWidth: 13, pathLength: 19 };
  return (
    <svg className="little-wheel" viewBox="-45 -45 90 90" aria-hidden>
      <circle r="44" fill="var(--rail)" stroke="var(--accent)" strokeWidth="1.5" />
      <g transform="rotate(-99.5)">
        <circle {...pockets} stroke="#1b1f26" />
        <circle {...pockets} stroke="#c62b35" strokeDasharray="1" />
        <circle {...pockets} stroke="#1f9d5c" strokeDasharray="1 18" />
      </g>
      <g fill="none" stroke="var(--accent)" strokeLinecap="round">
        <circle r="25.5" />
        <circle r="38.5" />
        <path d="M-10-10l20 20M10-10l-20 20" strokeWidth="3" />
      </g>
      <circle r="5" fill="var(--accent)" />
      <circle cx="26.8" cy="-17.5" r="3.6" fill="#fff" />
    </svg>
  );
}

function Cup() {
  return (
    <svg className="little-wheel" viewBox="0 0 90 90" aria-hidden>
      <path
        d="M25 17H11c0 15 6 24 19 27M65 17h14c0 15-6 24-19 27"
        fill="none"
        stroke="var(--accent)"
        strokeWidth="4.5"
        strokeLinejoin="round"
      />
      <path
        d="M23 8h44v22c0 14-8 22-18 25v10l9 6H32l9-6V55c-10-3-18-11-18-25z"
        fill="var(--accent)"
      />
      <rect x="26" y="71" width="38" height="12" rx="2" fill="var(--rail)" stroke="var(--accent)" />
      <path
        d="M45 17c-4 6-11 9-11 15a5.5 5.5 0 0 0 9.5 3.5L41 43h8l-2.5-7.5A5.5 5.5 0 0 0 56 32c0-6-7-9-11-15z"
        fill="var(--onAccent)"
      />
    </svg>
  );
}

function Board({ lines, children }: { lines: string; children: React.ReactNode }) {
  return (
    <svg className="little-board" viewBox="0 0 90 90" aria-hidden>
      <path d={lines} stroke="var(--muted)" strokeOpacity=".45" strokeWidth="1.5" />
      {children}
    </svg>
  );
}

const MESH = [9, 27, 45, 63, 81].map((at) => `M${at} 0v90M0 ${at}h90`).join("");

export const ART = new Map<string, React.ReactNode>(
  Object.entries({
    poker: <Fan />,
    tournaments: <Cup />,
    blackjack: <Fan cards={BLACKJACK} />,
    roulette: <Wheel />,
    slots: <Reels />,
    grid: (
      <Board lines="M30 2v86M60 2v86M2 30h86M2 60h86">
        <g fill="none" strokeWidth="4" strokeLinecap="round">
          <path
            d="M8 8l14 14M22 8L8 22M38 38l14 14M52 38L38 52M68 68l14 14M82 68L68 82"
            stroke="var(--accent)"
          />
          <circle cx="75" cy="15" r="8" stroke="var(--text)" />
          <circle cx="15" cy="45" r="8" stroke="var(--text)" />
        </g>
      </Board>
    ),
    "large-grid": (
      <Board lines={MESH}>
        {[9, 27, 45, 63, 81].map((at) => (
          <circle key={at} cx={at} cy={90 - at} r="7.5" fill="var(--accent)" />
        ))}
        {[
          [27, 27],
          [45, 63],
          [63, 45],
          [45, 27],
        ].map(([x, y], index) => (
          <circle key={index} cx={x} cy={y} r="7.5" fill="var(--text)" />
        ))}
      </Board>
    ),
    reflex: (
      <Board lines={MESH}>
        <rect x="45" y="27" width="18" height="18" rx="3" fill="var(--loss)" />
        <circle
          cx="54"
          cy="36"
          r="19"
          fill="none"
          stroke="var(--loss)"
          strokeWidth="2"
          opacity=".6"
        />
        <circle
          cx="54"
          cy="36"
          r="28"
          fill="none"
          stroke="var(--loss)"
          strokeWidth="2"
          opacity=".25"
        />
      </Board>
    ),
  }),
);
