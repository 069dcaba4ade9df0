import { hasReason } from "@croupier/sdk";
import type { ReviewedTurn } from "@croupier/sdk/tables";

import { percent } from "../format";
import type { Query } from "../hooks";
import { t } from "../text";
import { Advice, moveName } from "./advice";

const words = t.advice;

/** The player's `turn` beside the master's play. Nothing for someone who had no decision. */
export function Review(props: {
  query: Query<ReviewedTurn[]>;
  turn?: ReviewedTurn;
  toCall?: bigint;
}) {
  const { query, turn, toCall } = props;
  if (query.error && !hasReason(query.error, "NOT_IN_HAND"))
    return (
      <div className="row wrap muted small">
        <p className="grow">{words.noReview}</p>
        <button onClick={query.reload}>{t.common.tryAgain}</button>
      </div>
    );
  const turns = query.data ?? [];
  if (turns.length === 0) return null;
  return (
    <div className="counsel" role="group" aria-label={words.review} aria-live="polite" tabIndex={0}>
      {turn ? (
        <>
          <p>
            <strong>
              {words.youChose(turns.indexOf(turn) + 1, turns.length, moveName(turn, toCall))}
            </strong>{" "}
            {words.alike(percent(turn.frequency))}
          </p>
          <Advice advice={turn.advice} toCall={toCall} />
        </>
      ) : (
        <p>{words.decisions(turns.length)}</p>
      )}
    </div>
  );
}
