import { chips, span } from "@client/format";
import { wordFor } from "@client/text/language";
import {
  type Level,
  PauseReason,
  type Settings,
  Stage,
  type TournamentReport,
  type TournamentView,
} from "@croupier/sdk/tournaments";

import { MINUTE, SECOND } from "../forms";
import { Link } from "../ui/links";
import { Badge } from "../ui/screen";

const STAGES = {
  [Stage.REGISTERING]: "Taking entries",
  [Stage.RUNNING]: "Running",
  [Stage.FINISHED]: "Finished",
  [Stage.CANCELLED]: "Cancelled",
  [Stage.TOO_FEW_ENTRIES]: "Too few entries",
};

const PAUSES = {
  [PauseReason.OPERATOR]: "Paused by staff",
  [PauseReason.MAINTENANCE]: "Paused for maintenance",
  [PauseReason.OUTAGE]: "Paused by an outage",
};

export function TournamentLink({ view }: { view?: TournamentView }) {
  const { tournamentId = "", settings } = view?.tournament ?? {};
  return <Link to={["tournaments", tournamentId]}>{settings?.name}</Link>;
}

export function Status({ report: { view, stuckTime } }: { report: TournamentReport }) {
  const { stage = Stage.UNSPECIFIED, pauses = [] } = view?.progress ?? {};
  const { seriesId, settings } = view?.tournament ?? {};
  return (
    <span className="badges">
      <Badge tone={stage === Stage.RUNNING ? "good" : ""}>{wordFor(STAGES, stage)}</Badge>
      {pauses.map((pause) => (
        <Badge key={pause} tone="warn">
          {wordFor(PAUSES, pause) ?? "Paused"}
        </Badge>
      ))}
      {stuckTime && <Badge tone="bad">Stuck</Badge>}
      {seriesId && <Badge>Series</Badge>}
      {settings?.inviteOnly && <Badge>Invite only</Badge>}
    </span>
  );
}

/** Such as "100 + 10". */
export function priceOf(settings: Pick<Settings, "buyIn" | "fee"> | undefined): string {
  const { buyIn = 0n, fee = 0n } = settings ?? {};
  return fee > 0 ? `${chips(buyIn)} + ${chips(fee)}` : buyIn > 0 ? chips(buyIn) : "Free";
}

/** Such as "7 min 30 sec". */
export function lengthOf(ms: number): string {
  const oddMs = Math.floor((ms % MINUTE) / SECOND) * SECOND;
  return ms > MINUTE && oddMs > 0 ? `${span(ms)} ${span(oddMs)}` : span(ms);
}

/** Such as "50/100, ante 100". */
export function blindsOf({ smallBlind, bigBlind, ante }: Level): string {
  return `${chips(smallBlind)}/${chips(bigBlind)}${ante > 0 ? `, ante ${chips(ante)}` : ""}`;
}
