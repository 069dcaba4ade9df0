import { useState } from "react";

import { casino } from "../casino";
import { useAllowed } from "../features";
import { useStore } from "../hooks";
import { t } from "../text";
import { theme } from "../theme";
import { useAction } from "../ui/action";
import { Dialog } from "../ui/dialog";
import { explain } from "../ui/explain";
import { Fan } from "./art";
import { Credentials, type Mode, useModes } from "./credentials";

export function Welcome() {
  const [mode, setMode] = useState<Mode>();
  const [busy, run] = useAction();
  const modes = useModes();
  const guests = useAllowed()("guests");
  const ended = useStore(casino.session.endReason);
  return (
    <div className="welcome">
      <Fan />
      <h1>{theme.name}</h1>
      {ended ? (
        <p className="panel" role="alert">
          {t.account.signedOut} {explain(ended)}
        </p>
      ) : (
        <p className="muted">{theme.tagline}</p>
      )}
      {guests && (
        <button
          className="primary big"
          disabled={busy}
          onClick={() => run(() => casino.session.playAsGuest())}
        >
          {t.account.playAsGuest}
        </button>
      )}
      <div className="row wrap centred">
        {modes.map(([each, text], index) => (
          <button
            key={each}
            className={!guests && index === 0 ? "primary" : undefined}
            onClick={() => setMode(each)}
          >
            {text}
          </button>
        ))}
      </div>
      {mode && (
        <Dialog title={t.account.title} onClose={() => setMode(undefined)}>
          <Credentials first={mode} />
        </Dialog>
      )}
    </div>
  );
}
