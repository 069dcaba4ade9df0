import type { Client } from "@connectrpc/connect";
import { Casino, type LiveTable, type LiveTournament } from "@croupier/sdk";
import type { SandboxService } from "@croupier/sdk/sandbox";
import { ActionKind } from "@croupier/sdk/tables";
import { TournamentAdminService } from "@croupier/sdk/tournaments";

import { expect } from "./fixtures";
import { BRISK } from "./poker";
import type { Server } from "./server";

type Settings = Parameters<Casino["tournaments"]["create"]>[0];

/** What an operator does to tournaments, with a key of their own. */
export async function operatorOf(server: Server) {
  const made = server.admin("keys", "create", "floor", "--scopes", "tables", "--json");
  const headers = { authorization: `Bearer ${(JSON.parse(made) as { secret: string }).secret}` };
  await expect.poll(() => server.consoleUrl).not.toBe("");
  const api = new Casino({ url: server.consoleUrl }).client(TournamentAdminService);
  return {
    /** Makes a tournament of the house's with no waits, and gives its id. */
    async schedule(asked: Settings): Promise<string> {
      const settings = { pacing: BRISK, ...asked } as Settings;
      const { view } = await api.scheduleTournament({ settings }, { headers });
      return view?.tournament?.tournamentId ?? "";
    },
    pause: (tournamentId: string) => api.pauseTournament({ tournamentId }, { headers }),
    resume: (tournamentId: string) => api.resumeTournament({ tournamentId }, { headers }),
    cancel: (tournamentId: string) => api.cancelTournament({ tournamentId }, { headers }),
  };
}

async function goAllIn(table: LiveTable): Promise<void> {
  const { legalActions = [], maxAmount } = table.turn ?? {};
  const raise = legalActions.find((kind) => kind === ActionKind.BET || kind === ActionKind.RAISE);
  await (raise ? table.act(raise, maxAmount) : table.checkOrCall());
}

/** Plays each turn, at whichever table, until `isDone`. By default it goes all-in, to the end. */
export async function playOn(
  tournament: LiveTournament,
  move: (table: LiveTable) => Promise<void> = goAllIn,
  isDone: () => unknown = () => tournament.result,
): Promise<void> {
  while (!isDone()) {
    await tournament.until(() => tournament.table.get()?.turn ?? isDone());
    const table = tournament.table.get();
    if (table?.turn && !isDone()) await move(table);
  }
}

export function giveUp(table: LiveTable): Promise<void> {
  const mayCheck = table.turn?.legalActions.includes(ActionKind.CHECK);
  return table.act(mayCheck ? ActionKind.CHECK : ActionKind.FOLD);
}

/** A move that rigs the next hand for `winnerId`, and goes all-in if this hand was rigged. */
export function losingTo(winnerId: string, sandbox: Client<typeof SandboxService>) {
  return async (table: LiveTable) => {
    const { seats = [], hand } = table.get() ?? {};
    const winner = seats.find(({ playerId }) => playerId === winnerId)?.seat ?? 0;
    const holeCards = { [winner]: "AsAd", [table.seat?.seat ?? 0]: "7c2d" };
    await sandbox.stackDeck({ tableId: table.id, holeCards, board: "AhKc9s5d3h" });
    await (hand?.scripted ? goAllIn(table) : giveUp(table));
  };
}
