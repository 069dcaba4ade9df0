// Every way of bringing chips to a table goes through this form, which shows the cost first.

import { hasReason, type LiveTable } from "@croupier/sdk";
import { type Settings, Structure, type TableSummary } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino } from "../casino";
import { chips } from "../format";
import { useStore } from "../hooks";
import { go, roomPath } from "../route";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Field, Form, Select } from "../ui/parts";
import { Colluding, RakeTerms, type Stakes, stakes, usualStack } from "./stakes";

function Amount(props: {
  min: number;
  max: number;
  usual: number;
  action: (amount: string) => string;
  buy: (amount: bigint) => Promise<unknown>;
}) {
  const wallet = useStore(casino.balance)?.wallet;
  const [demanded, setDemanded] = useState<{ min: number; max: number }>();
  const { min, max } = demanded ?? props;
  const [chosen, setChosen] = useState<number>();
  const affordable = Math.min(props.usual, wallet === undefined ? Infinity : Number(wallet));
  const amount = Math.min(max, Math.max(min, chosen ?? affordable));
  const after = wallet === undefined ? undefined : wallet - BigInt(amount);
  const [busy, run] = useAction();
  const buy = async () => {
    setChosen(amount);
    await props.buy(BigInt(amount)).catch((error: unknown) => {
      // Someone who has just left may have to bring back what they took.
      if (hasReason(error, "BUY_IN_INVALID"))
        setDemanded({ min: Number(error.parameters.min), max: Number(error.parameters.max) });
      throw error;
    });
  };
  return (
    <Form onSubmit={() => run(buy)}>
      <Field
        label={t.poker.range(chips(min), chips(max))}
        type="range"
        min={min}
        max={max}
        value={amount}
        onChange={(event) => setChosen(event.target.valueAsNumber)}
      />
      {wallet !== undefined && after !== undefined && (
        <p className={after < 0 ? "loss" : ""}>
          {t.poker.walletAfter(chips(wallet), chips(after))} {after < 0 && t.poker.inDebt}
        </p>
      )}
      <Button className="primary" disabled={busy}>
        {props.action(chips(amount))}
      </Button>
      <p className="muted small">{t.poker.comesBack}</p>
    </Form>
  );
}

function rangeOf(terms: Stakes) {
  return { min: Number(terms.minBuyIn), max: Number(terms.maxBuyIn), usual: usualStack(terms) };
}

export function BuyIn(props: {
  settings: Settings;
  where: { tableId: string; inviteCode?: string; seat?: number };
  onSeated: (table: LiveTable) => void;
  onClose: () => void;
}) {
  const { settings, where } = props;
  return (
    <Dialog title={t.poker.buyIn} onClose={props.onClose}>
      <p className="muted">{stakes(settings)}</p>
      <RakeTerms rake={settings.rake} />
      <Colluding settings={settings} />
      <Amount
        {...rangeOf(settings)}
        action={t.poker.sitWith}
        buy={(buyIn) => casino.tables.join({ ...where, buyIn }).then(props.onSeated)}
      />
    </Dialog>
  );
}

/** The player's chips at the table. What they have bet in this round is theirs until they fold. */
export function chipsAt(table: LiveTable): bigint {
  const { seat } = table;
  const own = table.get()?.hand?.players.find(({ playerId }) => playerId === seat?.playerId);
  return seat ? seat.stack + seat.pendingChips + (own && !own.folded ? own.bet : 0n) : 0n;
}

export function TopUp(props: { table: LiveTable; settings: Settings; onClose: () => void }) {
  const { table, settings, onClose } = props;
  const { min, max, usual } = rangeOf(settings);
  const [held] = useState(Number(chipsAt(table)));
  return (
    <Dialog title={held ? t.poker.topUp : t.poker.buyIn} onClose={onClose}>
      <Amount
        min={held ? 1 : min}
        max={max - held}
        usual={(held < usual ? usual : max) - held}
        action={t.poker.add}
        buy={(amount) => table.topUp(amount).then(onClose)}
      />
    </Dialog>
  );
}

/** The table that QuickJoin opens when it finds none. */
const USUAL: Stakes = {
  structure: Structure.NO_LIMIT,
  smallBlind: 5n,
  bigBlind: 10n,
  ante: 0n,
  minBuyIn: 200n,
  maxBuyIn: 2000n,
};

/** Offers the stakes of the house's tables, lowest first, and finds a table that has them. */
export function PlayNow({ tables, onClose }: { tables: TableSummary[]; onClose: () => void }) {
  const [offers] = useState(() => {
    const honest = tables.filter(({ house, colludingBots }) => house && !colludingBots);
    const all: Stakes[] = honest.flatMap(({ settings }) => settings ?? []);
    return new Map((all.length > 0 ? all : [USUAL]).map((each) => [stakes(each), each]));
  });
  const names = [...offers.keys()];
  const [name, setName] = useState(names[0] ?? "");
  const terms = offers.get(name) ?? USUAL;
  const join = async (buyIn: bigint) => {
    const { structure, bigBlind } = terms;
    go(roomPath("table", await casino.tables.quickJoin({ structure, bigBlind, buyIn })));
  };
  return (
    <Dialog title={t.poker.buyIn} onClose={onClose}>
      <Select
        label={t.poker.stakes}
        options={names.map((each) => [each, each])}
        value={name}
        onChange={setName}
      />
      <RakeTerms rake={terms.rake} />
      <Amount key={name} {...rangeOf(terms)} action={t.poker.sitWith} buy={join} />
    </Dialog>
  );
}
