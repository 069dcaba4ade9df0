import { Casino, toDuration } from "@croupier/sdk";
import { Stage } from "@croupier/sdk/tournaments";

const url = "http://127.0.0.1:7777";
const [ann, bo] = [new Casino({ url }), new Casino({ url })];
await ann.session.playAsGuest("Ann");
await bo.session.playAsGuest("Bo");

for (const { tournament, progress } of (await ann.tournaments.list()).tournaments) {
  console.log(tournament?.settings?.name, Stage[progress?.stage ?? 0], progress?.prizePool);
}

// With no startTime this is a sit-and-go: it starts when it has maxEntries.
const hosted = await ann.tournaments.create({ name: "Friday", buyIn: 100n, maxEntries: 2, levelDuration: toDuration(120_000) });
await hosted.register(); // Hosting does not enter Ann.
const entered = await bo.tournaments.register({ inviteCode: hosted.inviteCode });

const { progress } = await entered.until(() => entered.table.get());
console.log(`Level ${progress?.clock?.levelNumber}, for ${progress?.prizePool} chips`); // prints "Level 1, for 200 chips"
console.log(`${entered.timeLeft()} ms until the blinds rise`);
for (const casino of [ann, bo]) casino.close();
