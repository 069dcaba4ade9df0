import { toMs } from "@croupier/sdk";
import type { Player } from "@croupier/sdk/accounts";
import { useState } from "react";

import { casino, serverInfo } from "../casino";
import { field, when } from "../format";
import { useStore } from "../hooks";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { Field, Form } from "../ui/parts";

const words = t.account;

/** A change that comes too soon is refused with the time when it is next allowed. */
export function Rename({ player }: { player: Player }) {
  const waitMs = toMs(useStore(serverInfo)?.limits?.renameInterval);
  const [open, setOpen] = useState(false);
  const [outcome, setOutcome] = useState("");
  const [busy, run] = useAction();
  const nextTime = () => when(new Date(casino.clock.now() + waitMs));
  const change = async (name: string) => {
    const renamed = await casino.session.changeName(name);
    if (renamed.name !== player.name)
      setOutcome(waitMs > 0 ? `${words.renamed} ${words.renameAgain(nextTime())}` : words.renamed);
    setOpen(false);
  };
  return (
    <>
      <button onClick={() => setOpen(true)}>{words.rename}</button>
      <p className="muted small outcome" role="status">
        {outcome}
      </p>
      {open && (
        <Dialog title={words.rename} onClose={() => setOpen(false)}>
          <Form onSubmit={(form) => run(() => change(field(form, "name")))}>
            <Field label={words.newName} name="name" required autoComplete="off" />
            {!player.guest && <p className="muted">{words.renameLogIn}</p>}
            {waitMs > 0 && <p className="muted">{words.renameWait(nextTime())}</p>}
            <Button className="primary" disabled={busy}>
              {words.save}
            </Button>
          </Form>
        </Dialog>
      )}
    </>
  );
}
