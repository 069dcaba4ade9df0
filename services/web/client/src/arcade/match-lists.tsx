import { type GetMatchResponse, type Match, type MatchSummary, Phase } from "@croupier/sdk/arcade";
import type { CSSProperties } from "react";

import { isolated, listed } from "../format";
import { t } from "../text";
import { boardStyle, Mark } from "./grid";
import { headline, isMe, nameOf } from "./names";

function Thumbnail({ match: { game, state } }: { match: Match }) {
  if (game?.rules.case !== "grid" || state.case !== "grid") return null;
  const { width, height } = game.rules.value;
  const size = { "--side": Math.max(width, height) } as CSSProperties;
  return (
    <span className={`thumbnail ${boardStyle(game.rules.value)}`} style={size} aria-hidden>
      {state.value.marks.map(({ seat, cell }, index) => (
        <span
          key={index}
          style={{ gridArea: `${(cell?.row ?? 0) + 1} / ${(cell?.column ?? 0) + 1}` }}
        >
          <Mark game={game} seat={seat} />
        </span>
      ))}
    </span>
  );
}

function OwnRow({ match, inviteCode }: { match: Match; inviteCode: string }) {
  const rivals = match.seats.filter((seat) => !isMe(seat)).map((seat) => isolated(nameOf(seat)));
  const moves = match.state.case === "grid" ? match.state.value.marks.length : 0;
  const facts = [
    headline(match),
    moves > 0 && t.arcade.moves(moves),
    inviteCode && t.arcade.code(inviteCode),
  ];
  return (
    <li className="entry">
      <Thumbnail match={match} />
      <div className="grow">
        <p>{rivals.length > 0 ? t.arcade.against(listed(rivals)) : t.arcade.nobodyYet}</p>
        <p className="muted small">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      <a className="button" href={`#/match/${match.matchId}`}>
        {t.arcade.carryOn}
      </a>
    </li>
  );
}

export function OwnMatches({ matches }: { matches: GetMatchResponse[] }) {
  if (matches.length === 0) return null;
  return (
    <section className="stack" aria-label={t.arcade.yourGames}>
      <h2>{t.arcade.yourGames}</h2>
      <ul className="list">
        {matches.map(
          ({ match, inviteCode }) =>
            match && <OwnRow key={match.matchId} {...{ match, inviteCode }} />,
        )}
      </ul>
    </section>
  );
}

export function OtherMatches({ matches }: { matches: MatchSummary[] }) {
  if (matches.length === 0) return null;
  return (
    <section className="stack">
      <h2>{t.arcade.otherGames}</h2>
      <ul className="list">
        {matches.map(({ matchId, seats, phase }) => (
          <li key={matchId} className="entry">
            <div className="grow">
              <p>{listed(seats.map((seat) => isolated(nameOf(seat))))}</p>
              {phase === Phase.WAITING && <p className="muted small">{t.arcade.waitingShort}</p>}
            </div>
            <a className="button" href={`#/match/${matchId}`}>
              {t.arcade.watch}
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}
