import { field } from "@client/format";
import { Checkbox, Field } from "@client/ui/parts";
import type { Key } from "@croupier/sdk/accounts";

import { api } from "../api";
import { ownKey } from "../session";
import { ask } from "../ui/ask";
import { DataTable } from "../ui/data-table";
import { Paged } from "../ui/paged";
import { Badge, Screen, Time } from "../ui/screen";
import { scopeNames, SCOPES } from "./scopes";

function create(): void {
  ask({
    title: "New key",
    text: "Give each person their own, as the admin log names the key. A name can never be used again.",
    action: "Create key",
    fields: (
      <>
        <Field label="Name" name="name" maxLength={40} autoComplete="off" required />
        <fieldset className="stack small">
          <legend>Scopes</legend>
          {SCOPES.map(([scope, name, opens]) => (
            <Checkbox key={scope} label={`${name}: ${opens}`} name="scope" value={scope} />
          ))}
        </fieldset>
      </>
    ),
    run: async (note, form) => {
      const [name, scopes] = [field(form, "name").trim(), form.getAll("scope").map(Number)];
      if (scopes.length === 0) throw new Error("Choose at least one scope.");
      const { key, secret } = await api.keys.createKey({ name, scopes, ...note });
      return { title: `The key of ${key?.name ?? name}`, text: "Pass it on in private.", secret };
    },
  });
}

function revoke({ name }: Key): void {
  const isOwn = name === ownKey.get()?.name;
  ask({
    title: `Revoke the key of ${name}?`,
    text: isOwn
      ? "This is your own key, so you will be signed out."
      : "It stops working at once, and its holder is signed out.",
    action: "Revoke",
    final: true,
    run: async (note) => {
      await api.keys.revokeKey({ name, ...note });
      return `The key of ${name} is revoked.`;
    },
  });
}

export function Keys() {
  const button = (
    <button className="primary" onClick={create}>
      New key
    </button>
  );
  return (
    <Screen
      title="Keys"
      detail="For staff, and for a studio’s own servers. No scope includes another."
      buttons={button}
    >
      <Paged load={(pageToken) => api.keys.listKeys({ pageToken })}>
        {({ keys }) => (
          <DataTable
            label="Keys"
            rows={keys}
            keyOf={({ name }) => name}
            empty="There is no key yet."
            columns={[
              { title: "Name", cell: ({ name }) => <b>{name}</b> },
              { title: "Scopes", cell: ({ scopes }) => scopeNames(scopes) },
              { title: "Made", cell: ({ createTime }) => <Time of={createTime} /> },
              {
                title: "State",
                cell: ({ revokeTime }) =>
                  revokeTime ? (
                    <>
                      <Badge tone="bad">Revoked</Badge> <Time of={revokeTime} />
                    </>
                  ) : (
                    <Badge tone="good">Works</Badge>
                  ),
              },
              {
                title: "Actions",
                kind: "buttons",
                cell: (key) =>
                  !key.revokeTime && (
                    <button aria-label={`Revoke ${key.name}`} onClick={() => revoke(key)}>
                      Revoke
                    </button>
                  ),
              },
            ]}
          />
        )}
      </Paged>
    </Screen>
  );
}
