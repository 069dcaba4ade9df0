import { useKept } from "../hooks";
import { t } from "../text";

export interface Pages {
  /** The token of the page to show; empty for the first. */
  token: string;
  /** The tokens that led to it. */
  trail: string[];
  setTrail: (trail: string[]) => void;
}

/** The place in a list that has page tokens. Back and a reload keep it. */
export function usePages(): Pages {
  const [trail, setTrail] = useKept<string[]>("pages", []);
  return { token: trail.at(-1) ?? "", trail, setTrail };
}

interface Props {
  pages: Pages;
  /** Empty on the last page. */
  next: string;
  /** Whether the list starts with the newest, as it does by default. */
  byDate?: boolean;
}

/** Newer and Older, or else Previous and Next. */
export function Pager({ pages: { token, trail, setTrail }, next, byDate = true }: Props) {
  if (!token && !next) return null;
  // Until the next page has come, `next` still names it.
  const atEnd = !next || next === token;
  return (
    <div className="row wrap centred">
      <button aria-disabled={!token} onClick={() => setTrail(trail.slice(0, -1))}>
        {byDate ? t.common.newer : t.leaderboard.previous}
      </button>
      <button aria-disabled={atEnd} onClick={() => atEnd || setTrail([...trail, next])}>
        {byDate ? t.common.older : t.leaderboard.next}
      </button>
    </div>
  );
}
