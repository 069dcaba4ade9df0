import type { LiveTable } from "@croupier/sdk";
import { BotLevel, SeatStatus, type Settings, type Table } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino } from "../casino";
import { useAllowed } from "../features";
import { chips, isolated } from "../format";
import { InviteFriends } from "../friends/invite";
import { roomPath } from "../route";
import { Keys } from "../table/keys";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Checkbox, Invite, Select } from "../ui/parts";
import { chipsAt, TopUp } from "./buy-in";
import { inHand, leaveAfterHand, LeaveNow, leavers, stay } from "./leaving";
import { isHost, RemoveGuest } from "./neighbour";
import { RakeTerms, useBotLevels, usualStack } from "./stakes";

interface Props {
  table: LiveTable;
  state: Table;
  settings: Settings;
  onClose: () => void;
}

export function Options({ table, state, settings, onClose }: Props) {
  const [busy, run] = useAction();
  const [step, setStep] = useState<"topUp" | "leave" | { playerId: string; name: string }>();
  const [level, setLevel] = useState(settings.botLevel || BotLevel.REGULAR);
  const levels = useBotLevels();
  const botsAllowed = useAllowed()("player-table-bots");
  if (step === "topUp") return <TopUp {...{ table, settings, onClose }} />;
  if (step === "leave") return <LeaveNow {...{ table, onClose }} />;
  if (step) return <RemoveGuest {...{ table, onClose }} guest={step} />;

  const { choices, seats, waitingList } = state;
  const seat = table.seat?.leaving ? undefined : table.seat;
  const away = seat?.status === SeatStatus.SITTING_OUT || seat?.status === SeatStatus.TIMED_OUT;
  const upTo = choices?.autoTopUp?.upTo ?? usualStack(settings);
  const option = (text: string, call: () => Promise<unknown>) => (
    <Button disabled={busy} onClick={() => run(() => call().then(onClose))}>
      {text}
    </Button>
  );
  return (
    <Dialog title={t.poker.thisTable} onClose={onClose}>
      <RakeTerms rake={settings.rake} />
      {table.inviteCode && <Invite code={table.inviteCode} path={roomPath("table", table)} />}
      <InviteFriends room={table} />
      {botsAllowed && isHost(state) && seats.length < settings.seatCount && (
        <div className="fields">
          <Select label={t.poker.botLevel} options={levels} value={level} onChange={setLevel} />
          {option(t.poker.addBot, () => casino.api.tables.addBot({ tableId: table.id, level }))}
        </div>
      )}
      {waitingList.length > 0 && <h3>{t.poker.waitingList}</h3>}
      {waitingList.map((waiter) => (
        <div key={waiter.playerId} className="row wrap">
          <bdi className="grow">{waiter.name}</bdi>
          {isHost(state) && waiter !== table.waiter && (
            <button
              aria-label={t.poker.removeTitle(isolated(waiter.name))}
              onClick={() => setStep(waiter)}
            >
              {t.poker.remove}
            </button>
          )}
        </div>
      ))}
      {seat && (
        <>
          <Checkbox
            label={t.poker.autoTopUp(chips(upTo))}
            checked={choices?.autoTopUp !== undefined}
            onChange={({ target }) => run(() => table.setAutoTopUp(target.checked && { upTo }))}
          />
          {settings.allowStraddle && (
            <Checkbox
              label={t.poker.straddle}
              checked={choices?.straddle ?? false}
              onChange={({ target }) => run(() => table.setStraddle(target.checked))}
            />
          )}
          {chipsAt(table) < settings.maxBuyIn && (
            <Button onClick={() => setStep("topUp")}>{t.poker.topUp}</Button>
          )}
          {away
            ? option(t.poker.sitIn, () => stay(table))
            : option(t.poker.sitOut, () => table.sitOut())}
          {inHand(table) &&
            !leavers.has(table.id) &&
            option(t.poker.leaveAfter, () => leaveAfterHand(table))}
          <Button onClick={() => setStep("leave")}>{t.poker.leaveNow}</Button>
        </>
      )}
      <a className="button" href="#/hands">
        {t.poker.myHands}
      </a>
      <Keys keys={t.poker.keys} />
    </Dialog>
  );
}
