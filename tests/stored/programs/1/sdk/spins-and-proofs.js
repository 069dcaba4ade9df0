import { Casino } from "@croupier/sdk";

const casino = new Casino({ url: "http://127.0.0.1:7777" });
await casino.session.playAsGuest();

for (const machine of (await casino.api.slots.listMachines({})).machines) {
  const spin = await casino.slots.spin(machine);
  console.log(spin.result?.reels.map((reel) => reel.symbolId), spin.result?.net);
  console.log("The spin is", (await casino.slots.verify(spin)).status); // prints "The spin is verified"
}
