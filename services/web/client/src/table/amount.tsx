// Every way of bringing chips to a table goes through this form, which shows the cost first.

import { hasReason } from "@croupier/sdk";
import { useState } from "react";

import { casino } from "../casino";
import { chips } from "../format";
import { useStore } from "../hooks";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Field, Form } from "../ui/parts";
import type { AnyTable } from "./any";

export function Amount(props: {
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

/** Adds to the chips that the player has `held`, within the table's buy-ins. */
export function TopUpDialog(props: {
  table: AnyTable;
  range: { min: number; max: number; usual: number };
  held: bigint;
  onClose: () => void;
}) {
  const { table, onClose } = props;
  const { min, max, usual } = props.range;
  const [held] = useState(Number(props.held));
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
