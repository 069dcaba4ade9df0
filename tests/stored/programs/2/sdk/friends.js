import { Casino } from "@croupier/sdk";

const url = "http://127.0.0.1:7777";
const [ann, bo] = [new Casino({ url }), new Casino({ url })];
const annId = (await ann.session.playAsGuest("Ann")).playerId;
const boId = (await bo.session.playAsGuest("Bo")).playerId;
await ann.friends.request(boId);
await bo.friends.accept(annId);

await ann.friends.invite(boId, await ann.tables.create({ inviteOnly: true }));

/** @type {import("@croupier/sdk/accounts").Invitation} */
const { invitationId, sender, venue, inviteCode } = await new Promise((resolve) => {
  bo.friends.subscribe((friends) => friends?.invitations[0] && resolve(friends.invitations[0]));
});
await bo.tables.join({ tableId: venue?.id, inviteCode }); // The venue's game says which call joins it.
await bo.friends.dismiss(invitationId);
console.log(`Bo joins ${sender?.name}`); // prints "Bo joins Ann"
for (const casino of [ann, bo]) casino.close();
