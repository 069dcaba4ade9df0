import { EntryState, Stage, type TournamentView } from "@croupier/sdk/tournaments";
import { useState } from "react";

import { casino } from "../casino";
import { useTournamentsOffered } from "../features";
import { chips, isolated } from "../format";
import { useStore } from "../hooks";
import { go } from "../route";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Confirm } from "../ui/dialog";
import { costOf, mayEnter, nameOf, pagePath, seatPath } from "./describe";

const words = t.tournaments;

/** Enters the player, and shows their table or, until they have one, the tournament. */
export async function enter({ tournament }: TournamentView): Promise<void> {
  const { tournamentId, inviteCode } = tournament ?? {};
  const entered = await casino.tournaments.register({ tournamentId, inviteCode });
  const view = entered.get();
  if (entered.entry?.tableId) go(seatPath(entered.id));
  else if (view) go(pagePath(view));
}

/** Shows the cost before it is paid. */
function Payment({ view, onClose }: { view: TournamentView; onClose: () => void }) {
  const settings = view.tournament?.settings;
  const { buyIn = 0n, fee = 0n } = settings ?? {};
  const cost = costOf(settings);
  const wallet = useStore(casino.balance)?.wallet;
  return (
    <Confirm
      title={words.askRegister(isolated(nameOf(view)))}
      action={words.pay(chips(cost))}
      onConfirm={() => enter(view)}
      onClose={onClose}
    >
      <p>{words.split(chips(buyIn), fee > 0 ? chips(fee) : "")}</p>
      {wallet !== undefined && (
        <p className={wallet < cost ? "loss" : ""}>
          {t.poker.walletAfter(chips(wallet), chips(wallet - cost))}{" "}
          {wallet < cost && t.poker.inDebt}
        </p>
      )}
      <p className="muted small">
        {view.progress?.stage === Stage.REGISTERING ? words.refundable : words.notRefundable}
      </p>
    </Confirm>
  );
}

function Register({ view }: { view: TournamentView }) {
  const [paying, setPaying] = useState(false);
  const [busy, run] = useAction();
  const isFree = costOf(view.tournament?.settings) === 0n;
  return (
    <>
      <Button
        className="accent"
        disabled={busy}
        onClick={() => (isFree ? run(() => enter(view)) : setPaying(true))}
      >
        {view.myEntry?.state === EntryState.OUT ? words.reenter : words.register}
      </Button>
      {paying && <Payment view={view} onClose={() => setPaying(false)} />}
    </>
  );
}

/** The one thing that the player can do about their entry, if there is any. */
export function EntryButton({ view, onChange }: { view: TournamentView; onChange?: () => void }) {
  const [busy, run] = useAction();
  const isOffered = useTournamentsOffered();
  const id = view.tournament?.tournamentId ?? "";
  const state = view.myEntry?.state;
  if (state === EntryState.PLAYING)
    return (
      <a className="button primary" href={`#/${seatPath(id)}`}>
        {words.toTable}
      </a>
    );
  if (state === EntryState.REGISTERED) {
    const withdraw = () => casino.tournaments.watch(id).unregister().finally(onChange);
    return (
      <Button disabled={busy} onClick={() => run(withdraw)}>
        {words.unregister}
      </Button>
    );
  }
  return isOffered && mayEnter(view) && <Register view={view} />;
}
