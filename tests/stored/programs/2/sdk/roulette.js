import { Casino } from "@croupier/sdk";

const casino = new Casino({ url: "http://127.0.0.1:7777" });
await casino.session.playAsGuest();
const table = await casino.roulette.join();

await table.until(() => table.round && !table.round.result);
await table.placeBets([{ spotId: "red", amount: 5 }, { spotId: "17-20", amount: 1 }], { finish: true });
await table.until(() => table.lastCheck.get());
console.log(table.round?.result?.label, table.bettor?.net);
console.log("The spin is", table.lastCheck.get()?.status); // prints "The spin is verified"

await table.leave();
casino.close();
