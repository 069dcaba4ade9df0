import { chips } from "@client/format";
import { Stat } from "@client/ui/parts";
import { type FindPlayerResponse, type Player, PlayerState } from "@croupier/sdk/accounts";

import { DataTable } from "../ui/data-table";
import { StakeLink } from "../ui/links";
import { Badge, Facts, Panel, Time } from "../ui/screen";

export function Standing({ player: { state, guest } }: { player: Player }) {
  if (state === PlayerState.BANNED) return <Badge tone="bad">Banned</Badge>;
  if (state === PlayerState.DELETED) return <Badge tone="warn">Deleted</Badge>;
  return <Badge>{guest ? "Guest" : "Registered"}</Badge>;
}

export function Profile({ found }: { found: FindPlayerResponse }) {
  const { player, balance, stakes, muteEndTime, profile, identities } = found;
  const labelled = (label: string, fields: Record<string, string> = {}) =>
    Object.entries(fields).map(([key, value]): [string, string] => [`${label}: ${key}`, value]);
  return (
    <div className="columns">
      <Panel title="Account">
        <Facts
          facts={[
            ["Id", <code>{player?.playerId}</code>],
            ["Joined", <Time of={player?.createTime} />],
            ["Muted until", muteEndTime && <Time of={muteEndTime} />],
            ["Picture", profile?.avatarKey],
            ...identities.map(({ issuer, subject }): [string, string] => [
              "Outside identity",
              `${subject} at ${issuer}`,
            ]),
            ...labelled("Profile", profile?.metadata),
            ...labelled("Studio", profile?.studioFields),
          ]}
        />
      </Panel>
      <Panel title="Chips">
        <dl className="stats">
          <Stat label="Wallet" value={chips(balance?.wallet ?? 0)} />
          <Stat label="In play" value={chips(balance?.atTables ?? 0)} />
          <Stat label="In all" value={chips(balance?.netWorth ?? 0)} />
        </dl>
        <DataTable
          label="Chips in play"
          rows={stakes}
          columns={[
            { title: "Where", cell: ({ tableId }) => <StakeLink tableId={tableId} /> },
            { title: "Bought", kind: "number", cell: ({ funded }) => chips(funded) },
            { title: "Now", kind: "number", cell: (stake) => chips(stake.balance) },
          ]}
        />
      </Panel>
    </div>
  );
}
