import { BotLevel, Structure } from "@croupier/sdk/tables";
import { useState } from "react";

import { casino, serverInfo } from "../casino";
import { useAllowed } from "../features";
import { chips, field } from "../format";
import { useStore } from "../hooks";
import { approach } from "../table/approach";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Checkbox, Field, Form, Select } from "../ui/parts";
import { keep } from "./my-tables";
import { STRUCTURES, useBotLevels } from "./stakes";

const MAX_BIG_BLIND = 1_000_000;

export function NewTable({ onClose }: { onClose: () => void }) {
  const [structure, setStructure] = useState<Structure>(Structure.NO_LIMIT);
  const [botLevel, setBotLevel] = useState<BotLevel>(BotLevel.REGULAR);
  const levels = useBotLevels();
  const [busy, run] = useAction();
  const allowed = useAllowed();
  const [withBots, mayList] = [allowed("player-table-bots"), allowed("listed-player-tables")];
  const limits = useStore(serverInfo)?.limits?.playerTables;
  const maxBigBlind = Math.min(Number(limits?.maxBigBlind ?? 0) || Infinity, MAX_BIG_BLIND);
  const open = async (form: FormData) => {
    const number = (name: string) => Number(field(form, name));
    const table = await casino.tables.create({
      name: field(form, "name"),
      structure,
      bigBlind: BigInt(number("bigBlind")),
      seatCount: number("seats"),
      botCount: number("bots"),
      botLevel,
      inviteOnly: !mayList || form.has("inviteOnly"),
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
          {count("bigBlind", 2, maxBigBlind, Math.min(10, maxBigBlind))}
          {count("seats", 2, 9, 6)}
          {withBots && count("bots", 0, 8, 1)}
        </div>
        {maxBigBlind < MAX_BIG_BLIND && (
          <p className="muted small">{t.poker.mostBigBlind(chips(maxBigBlind))}</p>
        )}
        <div className="fields">
          <Select
            label={t.poker.betting}
            options={STRUCTURES}
            value={structure}
            onChange={setStructure}
          />
          {withBots && (
            <Select
              label={t.poker.botLevel}
              options={levels}
              value={botLevel}
              onChange={setBotLevel}
            />
          )}
        </div>
        {mayList ? (
          <Checkbox label={t.poker.inviteOnly} name="inviteOnly" defaultChecked />
        ) : (
          <p className="muted small">{t.poker.alwaysInviteOnly}</p>
        )}
        <Checkbox label={t.poker.allowHints} name="allowHints" />
        <Button className="primary" disabled={busy}>
          {t.poker.open}
        </Button>
      </Form>
    </Dialog>
  );
}
