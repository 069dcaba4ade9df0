import { Casino } from "@croupier/sdk";
import { SandboxService, Scenario } from "@croupier/sdk/sandbox";

const casino = new Casino({ url: "http://127.0.0.1:7777" });
const started = await casino.client(SandboxService).startScenario({ scenario: Scenario.ROYAL_FLUSH });
await casino.session.adopt(started);

const { hand } = await casino.tables.watch(started.tableId).until((table) => table.hand?.ended);
console.log(hand?.players.find((player) => player.won)?.bestHand?.description); // prints "Royal flush"
casino.close();
