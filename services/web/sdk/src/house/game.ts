import { toJsonString } from "@bufbuild/protobuf";
import { type Client, Code, createClient } from "@connectrpc/connect";

import {
  Game,
  HouseTableService,
  type JoinTableRequest,
  type RoundRecord,
  RoundRecordSchema,
} from "../../gen/house.js";
import type { TableSummary } from "../../gen/tables.js";
import { CroupierError } from "../errors.js";
import type { Check } from "../proofs.js";
import { type Connection, worstOf } from "../resume.js";
import { type Context, type Fields, Rooms } from "../rooms.js";
import { type Store, Writable } from "../store.js";
import { RoundAuditor } from "./auditor.js";
import type { HouseGameName, HouseParts, HouseTable } from "./live.js";

const GAMES = { blackjack: Game.BLACKJACK, roulette: Game.ROULETTE };

/** A finished round as the file that `croupier verify` reads. */
export function roundFile(record: RoundRecord): string {
  return `${toJsonString(RoundRecordSchema, record, { prettySpaces: 2 })}\n`;
}

/** Blackjack or roulette. Each table that is followed has a stream of its own. */
export class HouseGame<Live extends HouseTable> {
  readonly #api: Client<typeof HouseTableService>;
  readonly #auditor: RoundAuditor;
  readonly #rooms: Rooms<Live>;
  readonly #connection = new Writable<Connection>({ state: "idle" });

  /** The tables being followed. */
  readonly open: Store<readonly Live[]>;
  /** The state of whichever of their streams is doing worst. */
  readonly connection: Store<Connection> = this.#connection;

  /** @internal */
  constructor(
    context: Context,
    private readonly name: HouseGameName,
    Table: new (id: string, inviteCode: string, onClose: () => void, parts: HouseParts) => Live,
  ) {
    this.#api = createClient(HouseTableService, context.transport);
    const auditor = (this.#auditor = new RoundAuditor(context, name));
    const update = () =>
      this.#connection.set(worstOf(this.open.get().map((table) => table.connection.get())));
    this.#rooms = new Rooms((...room) => {
      const table = new Table(...room, { context, auditor });
      table.connection.subscribe(update);
      return table;
    }, update);
    this.open = this.#rooms.open;
    context.playerId.subscribe(() => this.#rooms.closeAll());
  }

  /** The first 100 public tables, lowest stakes first. Each has its rules and its house edge. */
  async list(): Promise<TableSummary[]> {
    return (await this.#api.listTables({ game: GAMES[this.name], pageSize: 100 })).tables;
  }

  /** Follows a table, seated or not. The same id gives the same object until it is closed. */
  watch(tableId: string, inviteCode?: string): Live {
    const table = this.#rooms.watch(tableId, inviteCode);
    if (!this.#isOwn(table.id)) table.close();
    return table;
  }

  /** Takes a seat: with no `tableId`, at the table with the lowest stakes that has one free. */
  async join(request: Fields<JoinTableRequest> = {}): Promise<Live> {
    const tableId = request.tableId ?? (await this.#findSeat());
    if (!this.#isOwn(tableId)) {
      const refusal = { code: Code.NotFound, reason: "TABLE_NOT_FOUND" };
      throw new CroupierError(
        `the id of a ${this.name} table starts with "${this.name}-"`,
        refusal,
      );
    }
    if (!this.#rooms.find(tableId)) this.#rooms.checkRoom();
    const joined = await this.#api.joinTable({ ...request, tableId });
    const table = this.watch(joined.table?.tableId ?? "", request.inviteCode);
    table.catchUp();
    await table.until(() => true);
    return table;
  }

  /** A page of the rounds that the player has bet on, newest first. */
  rounds(page: { pageSize?: number; pageToken?: string } = {}) {
    return this.#api.listRounds({ ...page, game: GAMES[this.name] });
  }

  /** One of them, with what each choice was worth. It is there moments after the round ends. */
  async round(roundId: string): Promise<RoundRecord> {
    const { round } = await this.#api.getRound({ game: GAMES[this.name], roundId });
    if (!round) throw new CroupierError("no round came", { code: Code.Internal });
    return round;
  }

  /** Checks a round from the history, with the entropy that this device gave it. */
  verify(record: RoundRecord): Check {
    return this.#auditor.verify(record);
  }

  #isOwn(tableId: string): boolean {
    return tableId.trim().toLowerCase().startsWith(`${this.name}-`);
  }

  async #findSeat(): Promise<string> {
    const table = (await this.list()).find(({ freeSeats }) => freeSeats > 0);
    if (table) return table.tableId;
    const refusal = { code: Code.NotFound, reason: "TABLE_NOT_FOUND" };
    throw new CroupierError(`no ${this.name} table has a free seat`, refusal);
  }
}
