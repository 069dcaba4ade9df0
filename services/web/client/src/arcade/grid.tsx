import type { LiveMatch } from "@croupier/sdk";
import type { Cell, Game, GridRules, GridState, Match } from "@croupier/sdk/arcade";

import { classes } from "../format";
import { t } from "../text";
import { theme } from "../theme";
import { useAction } from "../ui/action";
import { useSettled } from "../ui/button";
import { Board } from "./board";

/** Boards wider than this are drawn with stones on the crossings. */
const WIDEST_PLAIN = 7;

export function boardStyle({ width }: GridRules): string {
  return width > WIDEST_PLAIN ? "stones" : "plain";
}

const SHAPES: Partial<Record<string, React.ReactNode>> = {
  X: <path d="M6 6l12 12M18 6L6 18" />,
  O: <circle cx="12" cy="12" r="6.5" />,
  "●": <circle cx="12" cy="12" r="10.5" fill="#16191d" stroke="#5c6470" strokeWidth=".8" />,
  "○": <circle cx="12" cy="12" r="10.5" fill="#f7f3e8" stroke="#8c8472" strokeWidth=".8" />,
};

function markOf(game: Game | undefined, seat: number): string {
  const usual = game?.rules.case === "grid" ? game.rules.value.marks : [];
  return theme.marks.get(game?.gameId ?? "")?.[seat - 1] ?? usual[seat - 1] ?? "";
}

export function Mark({ game, seat }: { game?: Game; seat: number }) {
  const mark = markOf(game, seat);
  return (
    <svg className={`mark seat-${seat}`} viewBox="0 0 24 24" aria-hidden>
      {SHAPES[mark] ?? (
        <text x="12" y="12" fontSize={Math.min(16, 34 / mark.length)}>
          {mark}
        </text>
      )}
    </svg>
  );
}

export function Grid(props: {
  match: LiveMatch;
  state: Match;
  rules: GridRules;
  grid: GridState;
  hint?: Cell;
}) {
  const { match, state, rules, grid, hint } = props;
  const [busy, run] = useAction();
  const settled = useSettled(state.bout);
  const cell = (row: number, column: number) => {
    const here = (other?: Cell) => other?.row === row && other.column === column;
    const mark = grid.marks.find((each) => here(each.cell));
    const winning = state.result?.winningLine.some(here);
    return {
      label:
        (mark ? markOf(state.game, mark.seat) : here(hint) ? t.arcade.suggested : t.arcade.empty) +
        (winning ? t.arcade.winningLine : ""),
      className: classes(
        winning && "winning",
        here(hint) && "hinted",
        mark && mark === grid.marks.at(-1) && "last",
      ),
      content: mark && <Mark game={state.game} seat={mark.seat} />,
      open: settled && !mark && !busy && match.turn !== undefined,
    };
  };
  return (
    <Board
      width={rules.width}
      height={rules.height}
      className={boardStyle(rules)}
      cell={cell}
      onPick={(row, column) => run(() => match.place(row, column))}
    />
  );
}
