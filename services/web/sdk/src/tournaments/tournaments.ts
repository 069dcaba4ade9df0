import type { MessageInitShape } from "@bufbuild/protobuf";
import { createClient } from "@connectrpc/connect";

import {
  type ListMyTournamentsRequest,
  type ListMyTournamentsResponse,
  type ListTournamentsRequest,
  type ListTournamentsResponse,
  type RegisterRequest,
  type SettingsSchema,
  TournamentService,
  type TournamentView,
} from "../../gen/tournaments.js";
import { type Connection, worstOf } from "../resume.js";
import { type Context, type Fields, Rooms } from "../rooms.js";
import { type Store, Writable } from "../store.js";
import type { Tables, TournamentNews } from "../tables/tables.js";
import { LiveTournament, type TournamentClient } from "./live.js";

/** Poker tournaments. Each one that is followed takes a stream, and its tables share poker's. */
export class Tournaments {
  readonly #context: Context;
  readonly #api: TournamentClient;
  readonly #rooms: Rooms<LiveTournament>;
  readonly #connection = new Writable(worstOf([]));

  /** The tournaments being followed. */
  readonly open: Store<readonly LiveTournament[]>;
  readonly connection: Store<Connection> = this.#connection;
  /**
   * Hears of the player's seat, moves and result in every tournament, followed or not, with the id of
   * any table. `tournamentSeated` is repeated whenever the stream opens.
   */
  readonly onNotice: (listener: (notice: TournamentNews, tableId: string) => void) => () => void;

  /** @internal */
  constructor(context: Context, tables: Tables) {
    this.#context = context;
    const api = (this.#api = createClient(TournamentService, context.transport));
    const update = () =>
      this.#connection.set(worstOf(this.open.get().map((each) => each.connection.get())));
    this.#rooms = new Rooms((...room) => {
      const tournament = new LiveTournament(...room, { context, api, tables });
      tournament.connection.subscribe(update);
      return tournament;
    }, update);
    this.open = this.#rooms.open;
    this.onNotice = tables.onTournamentNotice;
    context.playerId.subscribe(() => this.#rooms.closeAll());
  }

  /** A page of the lobby: those that register or run, or else those that have `ended`. */
  async list(request: Fields<ListTournamentsRequest> = {}): Promise<ListTournamentsResponse> {
    const page = await this.#api.listTournaments(request);
    this.#context.clock.set(page.serverTime);
    return page;
  }

  /** A page of those that the player has entered or hosts, the latest first. */
  async mine(request: Fields<ListMyTournamentsRequest> = {}): Promise<ListMyTournamentsResponse> {
    const page = await this.#api.listMyTournaments(request);
    this.#context.clock.set(page.serverTime);
    return page;
  }

  /** Follows a tournament, entered or not. The same id gives the same object until it is closed. */
  watch(tournamentId: string, inviteCode?: string): LiveTournament {
    return this.#rooms.watch(tournamentId, inviteCode);
  }

  /** Follows a tournament by its invite code or link alone, without entering it. */
  async watchInvite(inviteCode: string): Promise<LiveTournament> {
    return this.#follow((await this.#api.getTournament({ inviteCode })).view);
  }

  /** Enters a tournament, by its id or its invite code or link, and follows it. */
  async register(request: Fields<RegisterRequest>): Promise<LiveTournament> {
    if (!this.#rooms.find(request.tournamentId ?? "")) this.#rooms.checkRoom();
    return this.#follow((await this.#api.register(request)).view);
  }

  /** Hosts an invite-only tournament and follows it, without entering it. */
  async create(settings: MessageInitShape<typeof SettingsSchema> = {}): Promise<LiveTournament> {
    this.#rooms.checkRoom();
    return this.#follow((await this.#api.createTournament({ settings })).view);
  }

  async #follow(view: TournamentView | undefined): Promise<LiveTournament> {
    const { tournamentId = "", inviteCode } = view?.tournament ?? {};
    const tournament = this.watch(tournamentId, inviteCode);
    await tournament.refresh();
    return tournament;
  }
}
