import { useQuery, useStore } from "@client/hooks";
import { route } from "@client/route";
import { Icon } from "@client/ui/icon";
import { Empty, Loaded } from "@client/ui/parts";
import { Toasts } from "@client/ui/toasts";
import type { Key } from "@croupier/sdk/accounts";
import { Fragment } from "react";

import { scopeNames } from "./admin/scopes";
import { api } from "./api";
import { useData } from "./hooks";
import { SECTIONS } from "./sections";
import { may, ownKey, secret, signOut } from "./session";
import { SignIn } from "./sign-in";
import { Questions } from "./ui/ask";
import { partsOf } from "./ui/links";
import { Screen } from "./ui/screen";

/** How soon a screen that makes no calls of its own finds that its key has been revoked. */
const KEY_CHECK_MS = 10_000;

function SignedIn({ holder }: { holder: Key }) {
  useData(() => api.keys.getOwnKey({}), { everyMs: KEY_CHECK_MS });
  const [first, ...rest] = partsOf(useStore(route));
  const allowed = SECTIONS.filter(({ scopes }) => may(...scopes));
  const section = first ? allowed.find(({ path }) => path === first) : allowed[0];
  return (
    <div className="console">
      <header className="sidebar">
        <a className="logo" href="#/">
          <img src="icon.svg" alt="" />
          <span>
            Croupier <small>Console</small>
          </span>
        </a>
        <nav aria-label="Sections">
          {allowed.map((each) => (
            <a key={each.path} href={`#/${each.path}`} aria-current={each === section && "page"}>
              <Icon name={each.icon} />
              {each.title}
            </a>
          ))}
        </nav>
        <div className="holder">
          <p>
            <b>{holder.name}</b>
            <small className="muted">{scopeNames(holder.scopes)}</small>
          </p>
          <button onClick={() => signOut()}>Sign out</button>
        </div>
      </header>
      <main>
        {section ? (
          <Fragment key={[section.path, rest[0]].join()}>{section.screen(rest)}</Fragment>
        ) : (
          <Screen title="Not available">
            <Empty>There is no such screen, or your key does not open it.</Empty>
          </Screen>
        )}
      </main>
      <Questions />
    </div>
  );
}

/** After a reload, asks the server about the key that this tab has kept. */
function Resuming() {
  const query = useQuery(async () => ownKey.set((await api.keys.getOwnKey({})).key));
  return (
    <main>
      <Loaded query={query}>{() => null}</Loaded>
    </main>
  );
}

export function App() {
  const [holder, kept] = [useStore(ownKey), useStore(secret)];
  return (
    <>
      {holder ? <SignedIn holder={holder} /> : kept ? <Resuming /> : <SignIn />}
      <Toasts />
    </>
  );
}
