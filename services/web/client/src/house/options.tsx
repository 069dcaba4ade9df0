import type { Table } from "@croupier/sdk/house";
import { SeatStatus, type Settings } from "@croupier/sdk/tables";
import { useState } from "react";

import { chips } from "../format";
import { InviteFriends } from "../friends/invite";
import { useStore } from "../hooks";
import { quitTo } from "../route";
import { Keys } from "../table/keys";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Confirm, Dialog } from "../ui/dialog";
import { suspense } from "../ui/header";
import { Checkbox } from "../ui/parts";
import { AddChips, rangeOf } from "./buy-in";
import { chipsAt, hasBet, type LiveHouse } from "./games";
import { Edge, RuleList } from "./rules";

interface Props {
  table: LiveHouse;
  onClose: () => void;
}

function Leave({ table, onClose }: Props) {
  // While the ball rolls, the stack has already been paid, and would tell the result.
  const returns = useStore(suspense)
    ? t.poker.comesBack
    : t.poker.leaveReturns(chips(chipsAt(table)));
  return (
    <Confirm
      title={t.poker.leaveTitle}
      action={t.poker.leave}
      onConfirm={() => table.leave().then(() => quitTo(table.game))}
      onClose={onClose}
    >
      <p>{hasBet(table) ? t.house.betStands[table.game] : returns}</p>
    </Confirm>
  );
}

export function Options({
  table,
  state,
  settings,
  onClose,
}: Props & { state: Table; settings: Settings }) {
  const [busy, run] = useAction();
  const [step, setStep] = useState<"topUp" | "leave">();
  const spinning = useStore(suspense);
  if (step === "topUp") return <AddChips {...{ table, settings, onClose }} />;
  if (step === "leave") return <Leave {...{ table, onClose }} />;

  const seat = table.seat?.leaving ? undefined : table.seat;
  const away = seat?.status === SeatStatus.SITTING_OUT || seat?.status === SeatStatus.TIMED_OUT;
  const upTo = state.choices?.autoTopUp?.upTo ?? rangeOf(settings).usual;
  return (
    <Dialog title={t.poker.thisTable} onClose={onClose}>
      <Edge settings={settings} />
      <RuleList settings={settings} />
      <InviteFriends room={table} />
      {seat && (
        <>
          <Checkbox
            label={t.house.autoTopUp(chips(upTo))}
            checked={state.choices?.autoTopUp !== undefined}
            onChange={({ target }) => run(() => table.setAutoTopUp(target.checked && { upTo }))}
          />
          {(spinning || chipsAt(table) < settings.maxBuyIn) && (
            <Button disabled={spinning} onClick={() => setStep("topUp")}>
              {t.poker.topUp}
            </Button>
          )}
          <Button
            disabled={busy}
            onClick={() => run(() => (away ? table.sitIn() : table.sitOut()).then(onClose))}
          >
            {away ? t.poker.sitIn : t.house.sitOut}
          </Button>
          <Button onClick={() => setStep("leave")}>{t.house.leave}</Button>
        </>
      )}
      <a className="button" href={`#/rounds/${table.game}`}>
        {t.house.myRounds}
      </a>
      {table.game === "blackjack" && <Keys keys={t.blackjack.keys} />}
    </Dialog>
  );
}
