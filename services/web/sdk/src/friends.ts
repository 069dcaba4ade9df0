import { type Client, createClient } from "@connectrpc/connect";

import {
  type Friends,
  FriendService,
  type FriendState,
  type PublicPlayer,
  type WatchFriendsResponse,
} from "../gen/accounts.js";
import { ArcadeService } from "../gen/arcade.js";
import { TableService } from "../gen/tables.js";
import type { LiveMatch } from "./arcade/arcade.js";
import { HouseTable } from "./house/live.js";
import { type Connection, ResumingStream } from "./resume.js";
import type { Context } from "./rooms.js";
import { type Store, Writable } from "./store.js";
import { LiveTable } from "./tables/live.js";
import { LiveTournament } from "./tournaments/live.js";

type Venue = LiveTable | HouseTable | LiveTournament | LiveMatch;

/**
 * The player's friends, requests and invitations. As a store it is live for as long as it has a
 * subscriber, and for that long the player is online.
 */
export class LiveFriends implements Store<Friends | undefined> {
  readonly #context: Context;
  readonly #api: Client<typeof FriendService>;
  readonly #stream: ResumingStream<WatchFriendsResponse>;
  readonly #state = new Writable<Friends | undefined>(undefined, () => this.#stream.restart());

  readonly get = this.#state.get;
  readonly subscribe = this.#state.subscribe;
  readonly connection: Store<Connection>;

  /** @internal */
  constructor(context: Context) {
    this.#context = context;
    this.#api = createClient(FriendService, context.transport);
    this.#stream = new ResumingStream(
      {
        wanted: () => this.#state.wanted && context.playerId.get() !== "",
        open: (signal) => this.#api.watchFriends({}, { signal }),
        // A heartbeat has no friends.
        take: ({ friends }) => this.#state.set(friends ?? this.get()),
      },
      context.silenceMs,
    );
    this.connection = this.#stream.connection;
    context.playerId.subscribe(() => {
      this.#state.set(undefined);
      this.#stream.restart();
    });
  }

  /** The first 20 registered players whose name starts so, in any letter case. */
  async find(name: string): Promise<PublicPlayer[]> {
    return (await this.#api.findPlayers({ name })).players;
  }

  /** Asks to be friends. If they have already asked the player, the two are friends at once. */
  async request(playerId: string): Promise<FriendState> {
    return (await this.#api.requestFriend({ playerId })).state;
  }

  async accept(playerId: string): Promise<void> {
    await this.#api.acceptFriend({ playerId });
  }

  /** Ends a friendship, declines a request or takes one back. */
  async remove(playerId: string): Promise<void> {
    await this.#api.removeFriend({ playerId });
  }

  /** Sets whether friends see that the player is online, and at which tables. */
  async sharePresence(shared: boolean): Promise<void> {
    await this.#api.sharePresence({ shared });
  }

  /** Invites a friend to a table, a tournament or a match, with its code. Gives the invitation's id. */
  async invite(playerId: string, room: Venue): Promise<string> {
    const [game, inviteCode] = await this.#gameAndCodeOf(room);
    const venue = { game, id: room.id };
    return (await this.#api.inviteFriend({ playerId, venue, inviteCode })).invitationId;
  }

  /** Removes an invitation to the player. Taking one up does not. */
  async dismiss(invitationId: string): Promise<void> {
    await this.#api.dismissInvitation({ invitationId });
  }

  async #gameAndCodeOf(room: Venue): Promise<[string, string]> {
    if (room instanceof HouseTable) return [room.game, room.inviteCode];
    if (room instanceof LiveTournament)
      return ["tournament", (await room.until(() => true)).tournament?.inviteCode ?? ""];
    return [room instanceof LiveTable ? "holdem" : "arcade", await this.#inviteCodeOf(room)];
  }

  /** Someone who sits in a room can follow it with no code, or a wrong one, so the server is asked. */
  async #inviteCodeOf(room: LiveTable | LiveMatch): Promise<string> {
    const { transport } = this.#context;
    const { id, inviteCode } = room;
    const known =
      room instanceof LiveTable
        ? await createClient(TableService, transport).getTable({ tableId: id, inviteCode })
        : await createClient(ArcadeService, transport).getMatch({ matchId: id, inviteCode });
    return known.inviteCode;
  }
}
