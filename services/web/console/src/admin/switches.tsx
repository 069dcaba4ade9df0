import { when } from "@client/format";
import { Checkbox, Loaded } from "@client/ui/parts";
import { toDate } from "@croupier/sdk";
import { Scope } from "@croupier/sdk/accounts";

import { api } from "../api";
import { useData } from "../hooks";
import { may } from "../session";
import { ask } from "../ui/ask";
import { Badge, Panel, Screen } from "../ui/screen";
import { Maintenance } from "./maintenance";

function Chat() {
  const query = useData(() => api.moderation.getChatEnabled({}), { everyMs: 15_000 });
  const enabled = !query.data?.enabled;
  const action = enabled ? "Switch chat on" : "Switch chat off";
  const flip = () =>
    ask({
      title: `${action}?`,
      text: "This holds for every player at every table.",
      action,
      run: async (note) => {
        await api.moderation.setChatEnabled({ enabled, ...note });
        return enabled ? "Chat is on." : "Chat is off.";
      },
    });
  const badge = query.data?.enabled ? (
    <Badge tone="good">On</Badge>
  ) : (
    <Badge tone="warn">Off</Badge>
  );
  return (
    <Panel title="Chat" aside={query.data && badge}>
      <p className="muted">Whether players can chat and send emotes.</p>
      <Loaded query={query}>
        {() => (
          <div>
            <button onClick={flip}>{action}</button>
          </div>
        )}
      </Loaded>
    </Panel>
  );
}

function finishUpgrade(): void {
  ask({
    title: "Finish the upgrade?",
    text: "Do this only once every replica of every service runs this release. The release before can then never run again.",
    action: "Finish upgrade",
    final: true,
    run: async (note) => {
      await api.controls.finishUpgrade(note);
      return "The upgrade is finished.";
    },
  });
}

function Upgrade() {
  const query = useData(() => api.controls.getControls({}));
  const isFinished = query.data?.controls?.upgradeFinished;
  const badge = isFinished ? (
    <Badge tone="good">Finished</Badge>
  ) : (
    <Badge tone="warn">Not finished</Badge>
  );
  return (
    <Panel title="Upgrade" aside={query.data && badge}>
      <p className="muted">
        Features that store what the release before cannot read work only once this is finished.
      </p>
      <Loaded query={query}>
        {() =>
          !isFinished && (
            <div>
              <button onClick={finishUpgrade}>Finish upgrade</button>
            </div>
          )
        }
      </Loaded>
    </Panel>
  );
}

function rotateSigningKey(): void {
  ask({
    title: "Replace the signing key?",
    text: "A new key takes over once every replica knows it. Players stay signed in.",
    action: "Replace signing key",
    final: true,
    fields: <Checkbox label="The old keys have leaked: withdraw them at once" name="withdraw" />,
    run: async (note, form) => {
      const request = { withdrawOldKeys: form.has("withdraw"), ...note };
      const { activateTime } = await api.admin.rotateSigningKey(request);
      return `The new key signs from ${when(toDate(activateTime))}.`;
    },
  });
}

export function Switches() {
  return (
    <Screen title="Switches" detail="These hold for the whole casino.">
      <div className="columns">
        {may(Scope.TABLES) && <Maintenance />}
        {may(Scope.MODERATION) && <Chat />}
        {may(Scope.ADMIN) && <Upgrade />}
        {may(Scope.ADMIN) && (
          <Panel title="Signing key">
            <p className="muted">It signs the players’ access tokens.</p>
            <div>
              <button onClick={rotateSigningKey}>Replace signing key</button>
            </div>
          </Panel>
        )}
      </div>
    </Screen>
  );
}
