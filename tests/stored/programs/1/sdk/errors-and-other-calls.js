import { Casino, hasReason } from "@croupier/sdk";

const casino = new Casino({ url: "http://127.0.0.1:7777" });
await casino.session.playAsGuest();

const { balance } = await casino.api.wallet.getBalance({});
console.log(`${balance?.wallet} chips`); // prints "10000 chips"

try {
  await casino.tables.join({ tableId: "beginners", buyIn: 1n });
} catch (error) {
  if (!hasReason(error, "BUY_IN_INVALID", "TABLE_FULL")) throw error;
  console.log(error.reason, error.message); // prints "BUY_IN_INVALID"
}
