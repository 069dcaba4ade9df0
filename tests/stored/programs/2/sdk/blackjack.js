import { Casino, cardText } from "@croupier/sdk";
import { Action, Phase } from "@croupier/sdk/blackjack";

const casino = new Casino({ url: "http://127.0.0.1:7777" });
await casino.session.playAsGuest();
const table = await casino.blackjack.join({ tableId: "blackjack-classic" });

await table.until(() => table.round?.phase === Phase.BETTING);
await table.bet(10);
while (!table.lastCheck.get()) {
  await table.until(() => table.turn ?? table.lastCheck.get());
  if (!table.turn) continue;
  const [best] = await table.hint();
  if (!best) break;
  console.log(Action[best.action], "is worth", best.expectedNet);
  await table.act(best.action);
}
console.log(table.player?.hands.map((hand) => hand.cards.map(cardText)), table.player?.net);
console.log("The round is", table.lastCheck.get()?.status); // prints "The round is verified"

await table.leave();
casino.close();
