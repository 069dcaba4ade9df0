import { Casino, toDuration } from "@croupier/sdk";
import { SandboxService, Scenario } from "@croupier/sdk/sandbox";
import { ActionKind } from "@croupier/sdk/tables";

const casino = new Casino({ url: "http://127.0.0.1:7777" });
const pacing = { botDelay: toDuration(0), runOutPause: toDuration(0), handPause: toDuration(0) };
const started = await casino.client(SandboxService).startScenario({ scenario: Scenario.TOURNAMENT_MOVE, pacing });
await casino.session.adopt(started);

const tournament = casino.tournaments.watch(started.tournamentId);
tournament.table.subscribe((table) => {
  if (!table) return;
  const verb = table.id === started.tableId ? "Seated at" : "Moved to";
  console.log(verb, "table", table.get()?.settings?.tournament?.number); // prints "Moved to table"
});

// Go all-in for ten turns, at whichever table.
for (let turns = 0; turns < 10 && !tournament.result; turns++) {
  await tournament.until(() => tournament.table.get()?.turn ?? tournament.result);
  const table = tournament.table.get();
  if (!table?.turn) continue;
  await (table.turn.maxAmount > 0 ? table.act(ActionKind.ALL_IN) : table.checkOrCall());
}
console.log(`In place ${tournament.result?.place ?? tournament.entry?.rank}`); // prints "In place"
casino.close();
