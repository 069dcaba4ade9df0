import { toDate } from "@croupier/sdk";
import type { Player } from "@croupier/sdk/accounts";
import { useState } from "react";

import { casino } from "../casino";
import { field, when } from "../format";
import { useQuery } from "../hooks";
import { blocked } from "../poker/speaker";
import { quitTo } from "../route";
import { theme } from "../theme";
import { Dialog, Field, Form, Segments, Title } from "../ui/parts";
import { explain, useAction } from "../ui/toasts";
import { Fan } from "./art";

type Mode = "register" | "logIn";
const MODES = [
  ["register", "Register"],
  ["logIn", "Log in"],
] as const;

function Credentials({ first, guest }: { first: Mode; guest?: boolean }) {
  const [mode, setMode] = useState(first);
  const [problem, setProblem] = useState("");
  const [busy, run] = useAction();
  const registering = mode === "register";
  const submit = (form: FormData) =>
    run(() =>
      casino.session[mode](field(form, "name"), field(form, "password")).catch((error: unknown) =>
        setProblem(explain(error)),
      ),
    );
  return (
    <Form onSubmit={submit}>
      <Segments
        label="Register or log in"
        options={MODES}
        value={mode}
        onChange={(next) => {
          setMode(next);
          setProblem("");
        }}
      />
      {guest && (
        <p className="muted">
          {registering
            ? "Register to keep your chips on any device, and to join the leaderboard."
            : "Logging in leaves this guest, and their chips, behind for good."}
        </p>
      )}
      <Field label="Name" name="name" required autoComplete="username" />
      <Field
        label={registering ? "Password, of 8 characters or more" : "Password"}
        name="password"
        type="password"
        required
        autoComplete={registering ? "new-password" : "current-password"}
      />
      {problem && (
        <p className="loss" role="alert">
          {problem}
        </p>
      )}
      <button className="primary" disabled={busy}>
        {registering ? "Create my account" : "Enter"}
      </button>
    </Form>
  );
}

export function Welcome() {
  const [mode, setMode] = useState<Mode>();
  const [busy, run] = useAction();
  return (
    <div className="welcome">
      <Fan />
      <h1>{theme.name}</h1>
      <p className="muted">{theme.tagline}</p>
      <button
        className="primary big"
        disabled={busy}
        onClick={() => run(() => casino.session.playAsGuest())}
      >
        Play as a guest
      </button>
      <div className="row">
        {MODES.map(([each, text]) => (
          <button key={each} onClick={() => setMode(each)}>
            {text}
          </button>
        ))}
      </div>
      {mode && (
        <Dialog title="Your account" onClose={() => setMode(undefined)}>
          <Credentials first={mode} />
        </Dialog>
      )}
    </div>
  );
}

function Blocked() {
  const { people } = casino.api;
  const { data, reload } = useQuery(() => people.listBlockedPlayers({}));
  const [busy, run] = useAction();
  const unblock = async (playerId: string) => {
    await people.unblockPlayer({ playerId });
    blocked.set(blocked.get().filter((other) => other !== playerId));
    reload();
  };
  if (!data?.players.length) return null;
  return (
    <section className="stack">
      <h2>Blocked players</h2>
      <ul className="list">
        {data.players.map(({ playerId, name }) => (
          <li key={playerId}>
            <bdi className="grow">{name}</bdi>
            <button disabled={busy} onClick={() => run(() => unblock(playerId))}>
              Unblock
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Account({ player }: { player: Player }) {
  const [busy, run] = useAction();
  const logOut = () => run(() => casino.session.logOut().then(() => quitTo("")));
  return (
    <div className="page narrow">
      <Title text={player.name} detail={`Here since ${when(toDate(player.createTime))}`} />
      <section className="panel stack">
        {player.guest ? (
          <Credentials first="register" guest />
        ) : (
          <>
            <p>
              You are registered. Log in with this name on any device to find your chips and seats.
            </p>
            <button disabled={busy} onClick={logOut}>
              Log out
            </button>
          </>
        )}
      </section>
      <Blocked />
    </div>
  );
}
