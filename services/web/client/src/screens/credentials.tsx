// The forms that register, log in and take a reset code.

import type { Player } from "@croupier/sdk/accounts";
import { useState } from "react";

import { casino } from "../casino";
import { useAllowed } from "../features";
import { chips, field, isolated } from "../format";
import { useQuery, useStore } from "../hooks";
import { go, quitTo, route } from "../route";
import { signal } from "../stores";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Confirm } from "../ui/dialog";
import { Field, Form, Segments } from "../ui/parts";

const words = t.account;

export type Mode = "register" | "logIn";

/** The ways in that the operator allows, each with its name. */
export function useModes(): (readonly [Mode, string])[] {
  const logIn = ["logIn", words.logIn] as const;
  return useAllowed()("password-sign-up") ? [["register", words.register], logIn] : [logIn];
}

type SignIn = () => Promise<unknown>;

/** A sign-in that would replace a guest, and waits on the account screen for a yes. */
const waiting = signal<SignIn | undefined>(undefined);
route.subscribe((path) => path === "account" || waiting.set(undefined));

async function unlessGuest(signIn: SignIn): Promise<void> {
  // Another tab may have become a guest since this one loaded.
  if ((await casino.session.resume())?.guest) {
    waiting.set(signIn);
    go("account");
  } else await signIn();
}

export function LeaveGuest({ guest }: { guest: Player }) {
  const signIn = useStore(waiting);
  const { data } = useQuery(() => casino.api.wallet.getBalance({}), Number(!!signIn));
  if (!signIn) return null;
  const name = isolated(guest.name);
  return (
    <Confirm
      title={words.leaveGuest(name)}
      action={words.logInAnyway}
      onConfirm={() => signIn().then(() => quitTo(""))}
      onClose={() => waiting.set(undefined)}
    >
      <p>{words.guestHas(name, data?.balance ? chips(data.balance.netWorth) : "…")}</p>
    </Confirm>
  );
}

/** A password that is being chosen, and can be read back before it is sent. */
export function NewPassword({ label }: { label: string }) {
  const [shown, setShown] = useState(false);
  return (
    <>
      <Field
        label={label}
        name="password"
        type={shown ? "text" : "password"}
        required
        autoComplete="new-password"
        autoCapitalize="none"
        spellCheck={false}
      />
      <label className="row small">
        <input type="checkbox" checked={shown} onChange={() => setShown(!shown)} />
        {words.showPassword}
      </label>
    </>
  );
}

export function CurrentPassword(props: { label: string; required?: boolean }) {
  return <Field name="current" type="password" autoComplete="current-password" {...props} />;
}

export function ResetCode({ onReset }: { onReset?: () => void }) {
  const [busy, run] = useAction();
  const reset = (form: FormData) =>
    casino.session.resetPassword(field(form, "code"), field(form, "password")).then(onReset);
  return (
    <Form onSubmit={(form) => run(() => unlessGuest(() => reset(form)))}>
      <p className="muted">{words.aboutCode}</p>
      <Field label={words.resetCode} name="code" required autoComplete="one-time-code" />
      <NewPassword label={words.newPassword} />
      <button className="primary" disabled={busy}>
        {words.setPassword}
      </button>
    </Form>
  );
}

export function Credentials({ first, guest }: { first: Mode; guest?: boolean }) {
  const modes = useModes();
  const [chosen, setMode] = useState<Mode | "reset">(first);
  const mode = chosen === "register" && modes.length === 1 ? "logIn" : chosen;
  const [name, setName] = useState("");
  const [busy, run] = useAction();
  const { session } = casino;
  const registering = mode === "register";
  const submit = (form: FormData) =>
    registering
      ? session.register(name, field(form, "password"))
      : unlessGuest(() => session.logIn(name, field(form, "current")));
  return (
    <>
      {(modes.length > 1 || mode === "reset") && (
        <Segments label={words.modes} options={modes} value={mode} onChange={setMode} />
      )}
      {guest && <p className="muted">{registering ? words.whyRegister : words.leavesGuest}</p>}
      {mode === "reset" ? (
        <ResetCode />
      ) : (
        <Form key={mode} onSubmit={(form) => run(() => submit(form))}>
          <Field
            label={words.name}
            name="name"
            required
            autoComplete="username"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
          {registering ? (
            <NewPassword label={words.firstPassword} />
          ) : (
            <CurrentPassword label={words.password} required />
          )}
          <button className="primary" disabled={busy}>
            {registering ? words.create : words.enter}
          </button>
        </Form>
      )}
      {mode === "logIn" && <button onClick={() => setMode("reset")}>{words.haveCode}</button>}
    </>
  );
}
