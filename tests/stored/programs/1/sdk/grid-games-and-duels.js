import { Casino } from "@croupier/sdk";
import { Level, Verdict } from "@croupier/sdk/arcade";

const casino = new Casino({ url: "http://127.0.0.1:7777" });
await casino.session.playAsGuest();
const match = await casino.arcade.create({ gameId: "tic-tac-toe", computers: [{ level: Level.EXPERT }] });

while (!(await match.until((state) => state.result ?? match.turn)).result) {
  const cell = await match.hint();
  if (cell) await match.place(cell.row, cell.column);
}
console.log(Verdict[match.get()?.verdict ?? 0]); // prints "DREW"
casino.close();
