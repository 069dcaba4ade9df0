import { BotLevel, Structure } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino } from "../casino";
import { field } from "../format";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Checkbox, Field, Form, Select } from "../ui/parts";
import { approach, keep } from "./my-tables";
import { BOT_LEVELS, STRUCTURES } from "./stakes";

export function NewTable({ onClose }: { onClose: () => void }) {
  const [structure, setStructure] = useState<Structure>(Structure.NO_LIMIT);
  const [botLevel, setBotLevel] = useState<BotLevel>(BotLevel.REGULAR);
  const [busy, run] = useAction();
  const open = async (form: FormData) => {
    const number = (name: string) => Number(field(form, name));
    const table = await casino.tables.create({
      name: field(form, "name"),
      structure,
      bigBlind: BigInt(number("bigBlind")),
      seatCount: number("seats"),
      botCount: number("bots"),
      botLevel,
      inviteOnly: form.has("inviteOnly"),
      allowHints: form.has("allowHints"),
    });
    keep(table);
    approach(table);
  };
  const count = (name: "bigBlind" | "seats" | "bots", min: number, max: number, usual: number) => (
    <Field
      label={t.poker[name]}
      type="number"
      required
      defaultValue={usual}
      {...{ name, min, max }}
    />
  );
  return (
    <Dialog title={t.poker.openTable} onClose={onClose}>
      <Form onSubmit={(form) => run(() => open(form))}>
        <Field label={t.poker.name} name="name" maxLength={40} placeholder={t.poker.optional} />
        <div className="fields">
          {count("bigBlind", 2, 1_000_000, 10)}
          {count("seats", 2, 9, 6)}
          {count("bots", 0, 8, 1)}
        </div>
        <div className="fields">
          <Select
            label={t.poker.betting}
            options={STRUCTURES}
            value={structure}
            onChange={setStructure}
          />
          <Select
            label={t.poker.botLevel}
            options={BOT_LEVELS}
            value={botLevel}
            onChange={setBotLevel}
          />
        </div>
        <Checkbox label={t.poker.inviteOnly} name="inviteOnly" defaultChecked />
        <Checkbox label={t.poker.allowHints} name="allowHints" />
        <Button className="primary" disabled={busy}>
          {t.poker.open}
        </Button>
      </Form>
    </Dialog>
  );
}
