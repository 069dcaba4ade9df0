import { type Casino, toMs } from "@croupier/sdk";
import { BonusKind, FriendState } from "@croupier/sdk/accounts";

import { expect, idOf, test } from "../support/fixtures";

test("friends stay live through a restart, and an invitation carries its code", async ({
  guest,
  server,
}) => {
  const [ann, bo] = [await guest(), await guest()];
  await ann.session.register("Ann", "correct horse");
  const first = (casino: Casino) => casino.friends.get()?.friends[0];
  bo.friends.subscribe(() => undefined);
  const goOffline = ann.friends.subscribe(() => undefined);

  expect(await bo.friends.find("aN")).toMatchObject([{ playerId: idOf(ann), name: "Ann" }]);
  expect(await bo.friends.request(idOf(ann))).toBe(FriendState.REQUEST_SENT);
  await expect.poll(() => first(ann)?.state).toBe(FriendState.REQUEST_RECEIVED);
  await ann.friends.accept(idOf(bo));
  await expect.poll(() => first(bo)?.state).toBe(FriendState.FRIENDS);
  expect(first(bo)?.presence).toBeUndefined();
  await ann.friends.sharePresence(true);
  await expect.poll(() => first(bo)?.presence?.online).toBe(true);
  goOffline();
  await expect.poll(() => first(bo)?.presence?.online).toBe(false);

  await server.kill();
  await expect.poll(() => bo.connection.get().state).toBe("reconnecting");
  await server.start();
  const created = await ann.tables.create({ inviteOnly: true });
  created.close();
  // A host who follows the table again has no code, until the SDK asks for it.
  const invitationId = await ann.friends.invite(idOf(bo), ann.tables.watch(created.id));
  const venue = { game: "holdem", id: created.id };
  await expect
    .poll(() => bo.friends.get()?.invitations)
    .toMatchObject([{ invitationId, venue, inviteCode: created.inviteCode }]);
  await bo.friends.dismiss(invitationId);
  await expect.poll(() => bo.friends.get()?.invitations).toEqual([]);

  await ann.friends.remove(idOf(bo));
  await expect.poll(() => bo.friends.get()?.friends).toEqual([]);
  await expect(ann.friends.invite(idOf(bo), ann.tables.watch(created.id))).rejects.toMatchObject({
    reason: "NOT_FRIENDS",
  });
  await bo.session.logOut();
  expect(bo.friends.get()).toBeUndefined();
});

test("a bonus is paid once though its reply is lost, and a new name reaches the session", async ({
  guest,
  server,
}) => {
  await server.kill();
  await server.start("--daily-bonus", "500", "--rename-interval", "1h");
  let claims = 0;
  const casino = await guest({
    fetch: async (url, init) => {
      const reply = await fetch(url, init);
      if (url.endsWith("/ClaimBonus") && ++claims === 1) throw new TypeError("the network failed");
      return reply;
    },
  });
  const claim = () => casino.api.bonuses.claimBonus({ kind: BonusKind.DAILY });
  const { balance, bonus } = await claim();
  expect([claims, balance?.wallet]).toEqual([2, 10_500n]);
  expect(toMs(bonus?.nextTime) % 86_400_000).toBe(0);
  await expect(claim()).rejects.toMatchObject({ reason: "BONUS_CLAIMED" });

  const table = await casino.tables.create();
  await casino.session.changeName("Cy");
  expect(casino.session.player.get()?.name).toBe("Cy");
  expect(table.status.get()).toBe("live");
  await expect(casino.session.changeName("Di")).rejects.toMatchObject({
    reason: "RENAME_TOO_SOON",
  });
});
