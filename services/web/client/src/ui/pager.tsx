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

/** Newer and Older, for a list that starts with the newest. `next` is empty on the last page. */
export function Pager({ pages: { token, trail, setTrail }, next }: { pages: Pages; next: string }) {
  if (!token && !next) return null;
  // Until the next page has come, `next` still names it.
  const atEnd = !next || next === token;
  return (
    <div className="row wrap centred">
      <button aria-disabled={!token} onClick={() => setTrail(trail.slice(0, -1))}>
        {t.common.newer}
      </button>
      <button aria-disabled={atEnd} onClick={() => atEnd || setTrail([...trail, next])}>
        {t.common.older}
      </button>
    </div>
  );
}
