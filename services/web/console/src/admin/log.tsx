import { signed } from "@client/format";
import { go } from "@client/route";
import { wordFor } from "@client/text/language";
import { type AdminAction, AdminActionKind as Kind } from "@croupier/sdk/accounts";

import { api } from "../api";
import { DataTable } from "../ui/data-table";
import { pathOf, PlayerLink, whoIs } from "../ui/links";
import { LookUp } from "../ui/look-up";
import { Paged } from "../ui/paged";
import { Screen, Time } from "../ui/screen";

const KINDS: Record<Exclude<Kind, Kind.UNSPECIFIED>, string> = {
  [Kind.FIND_PLAYER]: "Read a profile",
  [Kind.ADJUST_CHIPS]: "Adjusted chips",
  [Kind.ISSUE_PASSWORD_RESET]: "Made a reset code",
  [Kind.BAN_PLAYER]: "Banned",
  [Kind.UNBAN_PLAYER]: "Lifted a ban",
  [Kind.ROTATE_SIGNING_KEY]: "Replaced the signing key",
  [Kind.RESOLVE_ABUSE_REPORT]: "Closed a report",
  [Kind.MUTE_PLAYER]: "Muted",
  [Kind.UNMUTE_PLAYER]: "Lifted a mute",
  [Kind.RENAME_PLAYER]: "Renamed",
  [Kind.DISABLE_CHAT]: "Switched chat off",
  [Kind.ENABLE_CHAT]: "Switched chat on",
  [Kind.FINISH_UPGRADE]: "Finished the upgrade",
  [Kind.CREATE_KEY]: "Made a key",
  [Kind.REVOKE_KEY]: "Revoked a key",
  [Kind.SET_STUDIO_FIELDS]: "Set the studio’s fields",
  [Kind.SEARCH_PLAYERS]: "Searched",
  [Kind.READ_STATEMENT]: "Read a statement",
  [Kind.READ_HANDS]: "Read hands",
  [Kind.REMOVE_PLAYER]: "Removed from a table",
  [Kind.CLOSE_TABLE]: "Closed a table",
  [Kind.START_MAINTENANCE]: "Started maintenance",
  [Kind.END_MAINTENANCE]: "Ended maintenance",
  [Kind.SPECTATE_TABLE]: "Watched a private table",
  [Kind.SCHEDULE_TOURNAMENT]: "Made a tournament",
  [Kind.PAUSE_TOURNAMENT]: "Paused a tournament",
  [Kind.RESUME_TOURNAMENT]: "Resumed a tournament",
  [Kind.CANCEL_TOURNAMENT]: "Cancelled a tournament",
};

/** The key is proof of who acted. The other name is only what the caller said. */
function Actor({ action: { keyName, operator } }: { action: AdminAction }) {
  return (
    <>
      {keyName}{" "}
      {operator && operator !== keyName && (
        <span className="muted small">
          as <bdi>{operator}</bdi>
        </span>
      )}
    </>
  );
}

export function Log({ player }: { player: string }) {
  return (
    <Screen
      title="Admin log"
      detail="Each change by staff, and each look at a player, newest first."
    >
      <LookUp
        label="Only about this player (id or registered name)"
        action="Filter"
        initial={player}
        onSubmit={(text) => go(pathOf("log", text))}
      />
      <Paged load={(pageToken) => api.admin.listAdminActions({ player, pageToken })}>
        {({ actions, players }) => (
          <DataTable
            label="Admin log"
            rows={actions}
            empty="Nothing has been logged."
            columns={[
              { title: "When", cell: ({ createTime }) => <Time of={createTime} /> },
              { title: "Key", cell: (action) => <Actor action={action} /> },
              { title: "Action", cell: ({ kind }) => wordFor(KINDS, kind) ?? `Action ${kind}` },
              {
                title: "Player",
                cell: ({ playerId }) => <PlayerLink who={whoIs(playerId, players)} />,
              },
              {
                title: "Detail",
                cell: ({ amount, subject }) => (
                  <bdi>{amount === 0n ? subject : signed(amount)}</bdi>
                ),
              },
              { title: "Reason", cell: ({ reason }) => <bdi>{reason}</bdi> },
            ]}
          />
        )}
      </Paged>
    </Screen>
  );
}
