import { hasReason, type LiveMatch } from "@croupier/sdk";
import type { ReflexRules, ReflexState } from "@croupier/sdk/arcade";

import { t } from "../text";
import { useAction } from "../ui/action";
import { Board } from "./board";

export function Duel({
  match,
  rules,
  duel: { square },
}: {
  match: LiveMatch;
  rules: ReflexRules;
  duel: ReflexState;
}) {
  const [, run] = useAction();
  const hit = (row: number, column: number) =>
    match.hit(row, column).catch((error: unknown) => {
      // Being beaten to it is the game, not an error.
      if (!hasReason(error, "SQUARE_GONE", "NOT_PLAYING")) throw error;
    });
  const cell = (row: number, column: number) =>
    square?.cell?.row === row && square.cell.column === column
      ? {
          label: t.arcade.square,
          content: (
            <i key={square.squareId} className="square" style={{ background: square.color }} />
          ),
          open: match.seat?.out === false,
        }
      : { label: t.arcade.empty, open: false };
  return (
    <Board
      width={rules.width}
      height={rules.height}
      className="duel"
      cell={cell}
      eager
      onPick={(row, column) => run(() => hit(row, column))}
    />
  );
}
