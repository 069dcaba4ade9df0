import { field } from "@client/format";
import { useStore } from "@client/hooks";
import { useAction } from "@client/ui/action";
import { Field, Form } from "@client/ui/parts";

import { api } from "./api";
import { ownKey, secret, signOutReason } from "./session";
import { useTitle } from "./ui/screen";

async function signIn(typed: string): Promise<void> {
  const given = typed.trim();
  // A header cannot carry anything else.
  if (!/^[ -~]+$/.test(given)) throw new Error("That is not a key. Paste the whole of it.");
  const { key } = await api.keys.getOwnKey({}, { headers: { authorization: `Bearer ${given}` } });
  secret.set(given);
  ownKey.set(key);
}

export function SignIn() {
  const [busy, run] = useAction();
  const reason = useStore(signOutReason);
  useTitle("Sign in");
  return (
    <main className="sign-in">
      <div className="panel stack">
        <img src="icon.svg" alt="" />
        <h1 tabIndex={-1}>Croupier console</h1>
        {reason && (
          <p className="banner" role="alert">
            {reason}
          </p>
        )}
        <Form onSubmit={(form) => run(() => signIn(field(form, "key")))}>
          <Field
            label="Your key"
            name="key"
            type="password"
            autoComplete="off"
            required
            autoFocus
          />
          <button className="primary" disabled={busy}>
            Sign in
          </button>
        </Form>
        <p className="muted small">
          An administrator gives you a key, which this tab keeps until it closes. Make the first one
          with <code>croupier admin keys create</code>.
        </p>
      </div>
    </main>
  );
}
