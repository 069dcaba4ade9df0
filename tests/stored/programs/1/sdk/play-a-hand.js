import { Casino, cardText } from "@croupier/sdk";

const casino = new Casino({ url: "http://127.0.0.1:7777" });
await casino.session.playAsGuest();
const table = await casino.tables.join({ tableId: "beginners" });

table.onEvent(({ kind }) => {
  if (kind.case === "cardsDealt") console.log("You hold", ...kind.value.cards.map(cardText));
  if (kind.case === "boardDealt") console.log("The board adds", ...kind.value.cards.map(cardText));
  if (kind.case === "potAwarded") console.log(`Seat ${kind.value.seat} wins ${kind.value.amount}`);
});

// Call everything down, until the SDK has checked the deal of a hand that we played.
while (!table.lastCheck.get()) {
  await table.until(() => table.turn ?? table.lastCheck.get());
  if (table.turn) await table.checkOrCall();
}
console.log("The deal is", table.lastCheck.get()?.status); // prints "The deal is verified"

await table.leave();
casino.close();
