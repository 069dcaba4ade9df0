import type { MessageInitShape } from "@bufbuild/protobuf";
import { createClient } from "@connectrpc/connect";

import {
  type HandRecord,
  type JoinTableRequest,
  type Lobby,
  type Notice,
  type QuickJoinRequest,
  type ReviewedTurn,
  type SettingsSchema,
  TableService,
  type TournamentNotice,
  type WatchTablesResponse,
} from "../../gen/tables.js";
import type { Check } from "../proofs.js";
import { type Connection, ResumingStream } from "../resume.js";
import { type Context, type Fields, Rooms } from "../rooms.js";
import { Emitter, type Store, Writable } from "../store.js";
import { Auditor } from "./auditor.js";
import { LiveTable, type TableClient } from "./live.js";

/** One of the notices about an entry in a tournament. */
export type TournamentNews = Extract<Notice["kind"], { value: TournamentNotice }>;

function isTournamentNews(kind: Notice["kind"]): kind is TournamentNews {
  return kind.value?.$typeName === "croupier.tables.v1.TournamentNotice";
}

/** Poker. Every table, the lobby and the player's notices share one stream. */
export class Tables {
  readonly #api: TableClient;
  readonly #auditor: Auditor;
  readonly #rooms: Rooms<LiveTable>;
  readonly #stream: ResumingStream<WatchTablesResponse>;
  readonly #lobby = new Writable<Lobby | undefined>(undefined, () => this.#stream.restart());
  readonly #notices = new Emitter<[Notice, string]>(() => this.#stream.restart());
  readonly #tournamentNotices = new Emitter<[TournamentNews, string]>(() => this.#stream.restart());

  /** The first 100 public tables, live for as long as it has a subscriber. */
  readonly lobby: Store<Lobby | undefined> = this.#lobby;
  /** Hears news of every cash table where the player sits, with that table's id. */
  readonly onNotice = this.#notices.on;
  /** @internal */
  readonly onTournamentNotice = this.#tournamentNotices.on;
  /** The tables being followed. */
  readonly open: Store<readonly LiveTable[]>;
  readonly connection: Store<Connection>;

  /** @internal */
  constructor(context: Context) {
    const api = (this.#api = createClient(TableService, context.transport));
    const auditor = (this.#auditor = new Auditor(api, context));
    // A new stream catches up with the server, and so with any call that has been answered.
    const catchUp = () => this.#stream.restart();
    const rooms = (this.#rooms = new Rooms(
      (...room) => new LiveTable(...room, { context, api, auditor, catchUp }),
      () => this.#stream.restart(),
    ));
    this.open = rooms.open;
    this.#stream = new ResumingStream(
      {
        wanted: () =>
          context.playerId.get() !== "" &&
          (this.open.get().length > 0 ||
            this.#lobby.wanted ||
            this.#notices.wanted ||
            this.#tournamentNotices.wanted),
        open: (signal) => {
          const tables = this.open
            .get()
            .map(({ id, cursor, inviteCode }) => ({ tableId: id, cursor, inviteCode }));
          const lobby = this.#lobby.wanted ? {} : undefined;
          const [notices, tournamentNotices] = [
            this.#notices.wanted,
            this.#tournamentNotices.wanted,
          ];
          return api.watchTables({ tables, lobby, notices, tournamentNotices }, { signal });
        },
        take: (message) => {
          const { kind, tableId, serverTime } = message;
          if (kind.case === "heartbeat") context.clock.set(serverTime);
          else if (kind.case === "lobby") this.#lobby.set(kind.value);
          else if (kind.case !== "notice") rooms.find(tableId)?.take(message);
          else if (isTournamentNews(kind.value.kind))
            this.#tournamentNotices.emit(kind.value.kind, tableId);
          else this.#notices.emit(kind.value, tableId);
        },
        interrupted: () => rooms.interrupt(),
      },
      context.silenceMs,
    );
    this.connection = this.#stream.connection;
    context.playerId.subscribe(() => {
      rooms.closeAll();
      this.#stream.restart();
    });
  }

  /** Follows a table, seated or not. The same id gives the same object until it is closed. */
  watch(tableId: string, inviteCode?: string): LiveTable {
    return this.#rooms.watch(tableId, inviteCode);
  }

  /** Follows a table by its invite code or link alone, without taking a seat. */
  async watchInvite(inviteCode: string): Promise<LiveTable> {
    return this.#enter((await this.#api.getTable({ inviteCode })).table?.tableId, inviteCode);
  }

  /** Takes a seat, by the table's id or its invite code or link. */
  async join(request: Fields<JoinTableRequest>): Promise<LiveTable> {
    if (!this.#rooms.find(request.tableId ?? "")) this.#rooms.checkRoom();
    return this.#enter((await this.#api.joinTable(request)).table?.tableId, request.inviteCode);
  }

  /** Takes a seat at the busiest table that matches, or at a new one with three bots. */
  async quickJoin(request: Fields<QuickJoinRequest> = {}): Promise<LiveTable> {
    this.#rooms.checkRoom();
    return this.#enter((await this.#api.quickJoin(request)).table?.tableId);
  }

  /** Opens a table and follows it, without taking a seat. */
  async create(settings: MessageInitShape<typeof SettingsSchema> = {}): Promise<LiveTable> {
    this.#rooms.checkRoom();
    const { table, inviteCode } = await this.#api.createTable({ settings });
    return this.#enter(table?.tableId, inviteCode);
  }

  /** Checks the deal of a hand from `GetHand`, with the entropy that this device gave it. */
  verify(record: HandRecord): Check {
    return this.#auditor.verify(record);
  }

  /**
   * What the master bot would have done at each of the player's turns in a hand from `GetHand`.
   * A turn's `eventIndex` is also its place in `replay(record)`.
   */
  async review({ summary }: HandRecord): Promise<ReviewedTurn[]> {
    return (await this.#api.reviewHand({ handId: summary?.handId, tableId: summary?.tableId }))
      .turns;
  }

  async #enter(tableId = "", inviteCode?: string): Promise<LiveTable> {
    const followed = this.#rooms.find(tableId);
    const table = this.watch(tableId, inviteCode);
    // A new stream catches up with the server, and so with the call that was just answered.
    if (followed) this.#stream.restart();
    await table.until(() => true);
    return table;
  }
}
