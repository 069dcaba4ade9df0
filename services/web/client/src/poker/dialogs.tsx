import type { LiveTable } from "@croupier/sdk";
import { BotStyle, SeatStatus, type Settings, Structure, type Table } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino } from "../casino";
import { chips, field } from "../format";
import { go, quitTo, roomPath } from "../route";
import { Dialog, Field, Form, Invite, Segments } from "../ui/parts";
import { useAction } from "../ui/toasts";

export const STRUCTURES = [
  [Structure.NO_LIMIT, "No-limit"],
  [Structure.POT_LIMIT, "Pot-limit"],
  [Structure.FIXED_LIMIT, "Fixed-limit"],
] as const;

/** Such as "1/2 no-limit". */
export function stakes(settings: Settings | undefined): string {
  if (!settings) return "";
  const structure =
    STRUCTURES.find(([each]) => each === settings.structure)?.[1].toLowerCase() ?? "";
  const ante = settings.ante > 0 ? `, ante ${chips(settings.ante)}` : "";
  const warning = settings.botStyle === BotStyle.TEAM ? ". Its bots cheat as a team" : "";
  return `${chips(settings.smallBlind)}/${chips(settings.bigBlind)} ${structure}${ante}${warning}`;
}

interface Props {
  table: LiveTable;
  state: Table;
  onClose: () => void;
}

export function BuyIn({ table, state: { settings }, seat, onClose }: Props & { seat: number }) {
  const [min, max] = [Number(settings?.minBuyIn), Number(settings?.maxBuyIn)];
  const [amount, setAmount] = useState(
    Math.min(max, Math.max(min, 100 * Number(settings?.bigBlind))),
  );
  const [busy, run] = useAction();
  const buy = () =>
    table.seat
      ? table.topUp(amount)
      : casino.tables.join({
          tableId: table.id,
          inviteCode: table.inviteCode,
          seat,
          buyIn: BigInt(amount),
        });
  return (
    <Dialog title="Buy in" onClose={onClose}>
      <Form onSubmit={() => run(() => buy().then(onClose))}>
        <p className="muted">
          {stakes(settings)}. What you have left goes back to your wallet when you leave.
        </p>
        <Field
          label={`Chips, from ${chips(min)} to ${chips(max)}`}
          type="range"
          min={min}
          max={max}
          value={amount}
          onChange={(event) => setAmount(event.target.valueAsNumber)}
        />
        <button className="primary" disabled={busy}>
          Sit down with {chips(amount)}
        </button>
      </Form>
    </Dialog>
  );
}

export function Options({ table, state, onClose }: Props) {
  const [busy, run] = useAction();
  const { seat } = table;
  const { settings, choices, seats } = state;
  const away = seat?.status === SeatStatus.SITTING_OUT || seat?.status === SeatStatus.TIMED_OUT;
  const hosting = settings?.inviteOnly && state.hostId === casino.session.player.get()?.playerId;
  const bot = seats.findLast((each) => each.bot && !each.leaving);
  const option = (text: string, call: () => Promise<unknown>) => (
    <button disabled={busy} onClick={() => run(() => call().then(onClose))}>
      {text}
    </button>
  );
  const leave = (afterHand: boolean) => table.leave({ afterHand });
  return (
    <Dialog title="This table" onClose={onClose}>
      {table.inviteCode && <Invite code={table.inviteCode} path={roomPath("table", table)} />}
      {hosting && seats.length < settings.seatCount && option("Add a bot", () => table.addBot())}
      {hosting && bot && option("Remove a bot", () => table.removeBot(bot.seat))}
      {seat &&
        seat.stack + seat.pendingChips < (settings?.maxBuyIn ?? 0n) &&
        option(`Top up to ${chips(settings?.maxBuyIn ?? 0)}`, () => table.topUp())}
      {seat &&
        (away
          ? option("Sit back in", () => table.sitIn())
          : option("Sit out from the next hand", () => table.sitOut()))}
      {seat &&
        settings?.allowStraddle &&
        option(choices?.straddle ? "Stop straddling" : "Straddle when I can", () =>
          table.setStraddle(!choices?.straddle),
        )}
      <a className="button" href="#/hands">
        My hands
      </a>
      {seat && state.hand && option("Leave after this hand", () => leave(true))}
      {seat && option("Leave now", () => leave(false).then(() => quitTo("poker")))}
      <p className="muted small keys">
        <kbd>F</kbd> fold <kbd>C</kbd> check or call <kbd>R</kbd> bet or raise <kbd>H</kbd> hint{" "}
        <kbd>Esc</kbd> menu
      </p>
    </Dialog>
  );
}

export function NewTable({ onClose }: { onClose: () => void }) {
  const [structure, setStructure] = useState<Structure>(Structure.NO_LIMIT);
  const [busy, run] = useAction();
  const open = async (form: FormData) => {
    const number = (name: string) => Number(field(form, name));
    const table = await casino.tables.create({
      name: field(form, "name"),
      structure,
      bigBlind: BigInt(number("bigBlind")),
      seatCount: number("seats"),
      botCount: number("bots"),
      inviteOnly: form.has("inviteOnly"),
      allowHints: form.has("allowHints"),
    });
    go(roomPath("table", table));
    await casino.tables.join({ tableId: table.id });
  };
  return (
    <Dialog title="Open a table" onClose={onClose}>
      <Form onSubmit={(form) => run(() => open(form))}>
        <Field label="Name" name="name" maxLength={40} placeholder="Optional" />
        <Segments label="Betting" options={STRUCTURES} value={structure} onChange={setStructure} />
        <div className="row">
          <Field
            label="Big blind"
            name="bigBlind"
            type="number"
            required
            min={2}
            max={1_000_000}
            defaultValue={10}
          />
          <Field
            label="Seats"
            name="seats"
            type="number"
            required
            min={2}
            max={9}
            defaultValue={6}
          />
          <Field label="Bots" name="bots" type="number" required min={0} max={8} defaultValue={1} />
        </div>
        <label className="row">
          <input type="checkbox" name="inviteOnly" defaultChecked /> Only for those I invite
        </label>
        <label className="row">
          <input type="checkbox" name="allowHints" /> Allow hints
        </label>
        <button className="primary" disabled={busy}>
          Open and sit down
        </button>
      </Form>
    </Dialog>
  );
}
