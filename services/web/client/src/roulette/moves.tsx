import type { Bettor } from "@croupier/sdk/roulette";

import { useKeys } from "../hooks";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import type { Betting } from "./betting";

const words = t.roulette;

/** Undo, clear, repeat and spin. They stay in place between rounds, and keep the focus. */
export function Moves(props: { betting: Betting; open: boolean; mine?: Bettor }) {
  const { betting, open, mine } = props;
  const [busy, run] = useAction();
  const move = (key: string, text: string, call: (() => Promise<void>) | false | undefined) => ({
    key,
    text,
    onPress: open && !busy && call ? () => run(call) : undefined,
  });
  const moves = [
    move("u", words.undo, mine && betting.undo),
    move("c", words.clear, mine && betting.clear),
    move("r", words.repeat, betting.repeat),
    move("s", words.spin, mine && !mine.finished && betting.finish),
  ];
  useKeys(Object.fromEntries(moves.map(({ key, onPress }) => [key, onPress])));
  return (
    <div className="moves">
      {moves.map(({ key, text, onPress }) => (
        <Button
          key={key}
          className={key === "s" ? "primary" : undefined}
          aria-keyshortcuts={key}
          disabled={!onPress}
          onClick={onPress}
        >
          {text} <kbd aria-hidden>{key.toUpperCase()}</kbd>
        </Button>
      ))}
    </div>
  );
}
