import type { MessageInitShape } from "@bufbuild/protobuf";
import { type Client, createClient } from "@connectrpc/connect";

import {
  ArcadeService,
  type Cell,
  type CreateMatchRequestSchema,
  type Event,
  type JoinMatchRequest,
  type Level,
  type Match,
  type Seat,
  type Turn,
  type WatchMatchesResponse,
} from "../../gen/arcade.js";
import { type Connection, ResumingStream } from "../resume.js";
import { type Context, type Fields, Room, Rooms } from "../rooms.js";
import type { Store } from "../store.js";
import { applyMatchEvent } from "./apply.js";

type ArcadeClient = Client<typeof ArcadeService>;

/** A grid game or a duel, kept up to date, and what the player can do in it. */
export class LiveMatch extends Room<Match, Event> {
  readonly #api: ArcadeClient;

  /** @internal */
  constructor(
    id: string,
    inviteCode: string,
    onClose: () => void,
    context: Context,
    api: ArcadeClient,
  ) {
    super(id, inviteCode, context, onClose);
    this.#api = api;
  }

  /** The player's seat, if they have one. */
  get seat(): Seat | undefined {
    const me = this.context.playerId.get();
    return this.get()?.seats.find((seat) => seat.playerId === me && !seat.left);
  }

  /** The turn of a grid game, if it is the player's. */
  get turn(): Turn | undefined {
    const state = this.get()?.state;
    const turn = state?.case === "grid" ? state.value.turn : undefined;
    return turn?.seat === this.seat?.seat ? turn : undefined;
  }

  /** Answers the turn that is on screen. Resolves once the state shows the move. */
  async place(row: number, column: number): Promise<void> {
    const state = this.get()?.state;
    const turnId = state?.case === "grid" ? state.value.turn?.turnId : undefined;
    await this.#api.placeMark({ matchId: this.id, turnId, cell: { row, column } });
    await this.settled(() => this.turn?.turnId !== turnId);
  }

  /** The move that the computer would make. */
  async hint(level?: Level): Promise<Cell | undefined> {
    return (await this.#api.getHint({ matchId: this.id, level })).cell;
  }

  /** Tries for the square that is on screen. Fails with SQUARE_GONE if someone was faster. */
  async hit(row: number, column: number): Promise<void> {
    const state = this.get()?.state;
    const squareId = state?.case === "reflex" ? state.value.square?.squareId : undefined;
    await this.#api.hitSquare({ matchId: this.id, squareId, cell: { row, column } });
  }

  async setReady(ready = true): Promise<void> {
    await this.#api.setReady({ matchId: this.id, ready });
  }

  async resign(): Promise<void> {
    await this.#api.resign({ matchId: this.id, bout: this.get()?.bout });
  }

  async rematch(): Promise<void> {
    await this.#api.rematch({ matchId: this.id, bout: this.get()?.bout });
  }

  /** Gives up the seat for good. */
  async leave(): Promise<void> {
    await this.#api.leaveMatch({ matchId: this.id });
  }

  protected apply = applyMatchEvent;
}

/** Grid games and duels. Every match shares one stream. */
export class Arcade {
  readonly #api: ArcadeClient;
  readonly #rooms: Rooms<LiveMatch>;
  readonly #stream: ResumingStream<WatchMatchesResponse>;
  /** The matches being followed. */
  readonly open: Store<readonly LiveMatch[]>;
  readonly connection: Store<Connection>;

  /** @internal */
  constructor(context: Context) {
    const api = (this.#api = createClient(ArcadeService, context.transport));
    const rooms = (this.#rooms = new Rooms(
      (...room) => new LiveMatch(...room, context, api),
      () => this.#stream.restart(),
    ));
    this.open = rooms.open;
    this.#stream = new ResumingStream(
      {
        wanted: () => this.open.get().length > 0,
        open: (signal) => {
          const matches = this.open
            .get()
            .map(({ id, cursor, inviteCode }) => ({ matchId: id, cursor, inviteCode }));
          return api.watchMatches({ matches }, { signal });
        },
        take: (message) => {
          if (message.kind.case === "heartbeat") context.clock.set(message.serverTime);
          else rooms.find(message.matchId)?.take(message);
        },
        interrupted: () => rooms.interrupt(),
      },
      context.silenceMs,
    );
    this.connection = this.#stream.connection;
    context.playerId.subscribe(() => rooms.closeAll());
  }

  /** Follows a match, seated or not. The same id gives the same object until it is closed. */
  watch(matchId: string, inviteCode?: string): LiveMatch {
    return this.#rooms.watch(matchId, inviteCode);
  }

  /** Follows a match by its invite code or link alone, without taking a seat. */
  async watchInvite(inviteCode: string): Promise<LiveMatch> {
    return this.#enter((await this.#api.getMatch({ inviteCode })).match?.matchId, inviteCode);
  }

  /** Opens a match, to play computers, friends or both. */
  async create(request: MessageInitShape<typeof CreateMatchRequestSchema>): Promise<LiveMatch> {
    this.#rooms.checkRoom();
    const { match, inviteCode } = await this.#api.createMatch(request);
    return this.#enter(match?.matchId, inviteCode);
  }

  /** Takes a free seat, by the match's id or its invite code or link. */
  async join(request: Fields<JoinMatchRequest>): Promise<LiveMatch> {
    if (!this.#rooms.find(request.matchId ?? "")) this.#rooms.checkRoom();
    return this.#enter((await this.#api.joinMatch(request)).match?.matchId, request.inviteCode);
  }

  /** Joins whoever is waiting for this game, or waits for the next person. */
  async quickMatch(gameId: string): Promise<LiveMatch> {
    this.#rooms.checkRoom();
    return this.#enter((await this.#api.quickMatch({ gameId })).match?.matchId);
  }

  async #enter(matchId = "", inviteCode?: string): Promise<LiveMatch> {
    const match = this.watch(matchId, inviteCode);
    this.#stream.restart();
    await match.until(() => true);
    return match;
  }
}
