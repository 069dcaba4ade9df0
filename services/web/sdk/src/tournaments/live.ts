import type { Client } from "@connectrpc/connect";

import {
  type Entry,
  EntryState,
  type ListStandingsResponse,
  Stage,
  type TournamentService,
  type TournamentView,
  type WatchTournamentResponse,
} from "../../gen/tournaments.js";
import { toMs } from "../clock.js";
import { hasReason } from "../errors.js";
import { type Connection, ResumingStream } from "../resume.js";
import { type Context, Room } from "../rooms.js";
import type { Store } from "../store.js";
import type { LiveTable } from "../tables/live.js";
import type { Tables } from "../tables/tables.js";
import { SeatFollower } from "./follower.js";

export type TournamentClient = Client<typeof TournamentService>;

/** Whether a tournament has finished or been called off. */
export function hasEnded({ progress }: TournamentView): boolean {
  return (progress?.stage ?? Stage.UNSPECIFIED) > Stage.RUNNING;
}

/** Whether an entry has yet to get its place or its refund. */
export function isPending(entry: Entry | undefined): boolean {
  return !!entry && entry.state !== EntryState.FINISHED && entry.state !== EntryState.REFUNDED;
}

/** A tournament, kept up to date, with the player's table there. It has no events of its own. */
export class LiveTournament extends Room<TournamentView, never> {
  readonly #api: TournamentClient;
  readonly #tables: Tables;
  readonly #stream: ResumingStream<WatchTournamentResponse>;
  readonly #follower: SeatFollower;
  #isStreaming = true;
  #reads = { asked: 0, merged: 0 };
  #stopListening: (() => void) | undefined;

  /**
   * The table where the player sits: `undefined` before the start, between two tables, and once they
   * are out. The SDK opens each table, and closes it when they have left.
   */
  readonly table: Store<LiveTable | undefined>;
  readonly connection: Store<Connection>;

  /** @internal */
  constructor(
    id: string,
    inviteCode: string,
    onClose: () => void,
    { context, api, tables }: { context: Context; api: TournamentClient; tables: Tables },
  ) {
    super(id, inviteCode, context, onClose);
    this.#api = api;
    this.#tables = tables;
    this.#follower = new SeatFollower({
      playerId: context.playerId,
      watch: (tableId) => tables.watch(tableId, this.inviteCode),
      ask: async () => (await this.#read())?.myEntry?.tableId ?? "",
      unseated: () => this.#readUnlessStreaming(),
    });
    this.table = this.#follower.table;
    this.#stream = new ResumingStream(
      {
        wanted: () => this.#wantsStream(),
        open: (signal) => api.watchTournament(this.#address(), { signal }),
        take: (message) => {
          this.#merge(message);
          if (!this.#wantsStream()) this.#stream.restart();
        },
        interrupted: () => this.#wantsStream() && this.interrupt(),
      },
      context.silenceMs,
    );
    this.connection = this.#stream.connection;
    this.connection.subscribe(({ error }) => this.#closeIfMissing(error));
    this.#stream.restart();
  }

  /** The player's latest entry, if they have entered. */
  get entry(): Entry | undefined {
    return this.get()?.myEntry;
  }

  /** That entry, once it has its place and prize, or has been refunded. */
  get result(): Entry | undefined {
    return isPending(this.entry) ? undefined : this.entry;
  }

  /** Milliseconds left of the level or the break. `undefined` if nothing is being timed. */
  timeLeft(): number | undefined {
    const time = this.get()?.progress?.clock?.time;
    if (time?.case === "endTime") return this.context.clock.until(time.value);
    return time?.value && toMs(time.value);
  }

  /** Enters the player, before the start, late or again. Resolves once the state shows it. */
  async register(): Promise<void> {
    await this.#api.register(this.#address());
    await this.#catchUp();
  }

  /** Withdraws the player before the start, and gives what is paid back. */
  async unregister(): Promise<bigint> {
    const { refund } = await this.#api.unregister({ tournamentId: this.id });
    await this.#catchUp();
    return refund;
  }

  /** For its host: calls it off before the start, and refunds everyone. */
  async cancel(): Promise<void> {
    await this.#api.cancelHostedTournament({ tournamentId: this.id });
    await this.#catchUp();
  }

  /** A page of the entries, best first. */
  standings(page: { pageSize?: number; pageToken?: string } = {}): Promise<ListStandingsResponse> {
    return this.#api.listStandings({ ...this.#address(), ...page });
  }

  /** Follows any of its tables, such as that of an entry in the standings. */
  watchTable(tableId: string): LiveTable {
    return this.#tables.watch(tableId, this.inviteCode);
  }

  /**
   * Gives up the tournament's own stream, to spare a connection, or takes it again. Without it,
   * `table` and the state of `entry` stay current, and the rest is as of the last `refresh`.
   */
  setStreaming(isStreaming: boolean): void {
    if (isStreaming === this.#isStreaming) return;
    this.#isStreaming = isStreaming;
    this.#stream.restart();
    if (this.status.get() === "syncing") this.#readUnlessStreaming();
  }

  /** Resolves once the state is no older than this call. */
  async refresh(): Promise<void> {
    if (this.#wantsStream()) this.#stream.restart();
    else await this.#read();
    await this.until(() => true);
  }

  /** Stops following it and the player's table there. Their entry plays on. */
  override close(): void {
    super.close();
    this.#listenIfEntered();
    this.#follower.stop();
    this.#stream.restart();
  }

  protected override stores(): Store<unknown>[] {
    return [...super.stores(), this.#follower.changes];
  }

  protected apply(view: TournamentView): TournamentView {
    return view;
  }

  #address() {
    return { tournamentId: this.id, inviteCode: this.inviteCode };
  }

  /** Nothing changes once it has ended and the player has been paid. */
  #wantsStream(): boolean {
    const view = this.get();
    const isFinal = view && hasEnded(view) && (view.myEntry?.settled ?? true);
    return this.#isStreaming && !isFinal && this.status.get() !== "gone";
  }

  /** The call has worked, whatever becomes of reading its effect. */
  #catchUp(): Promise<void> {
    return this.refresh().catch(() => undefined);
  }

  #closeIfMissing(error: unknown): void {
    if (hasReason(error, "TOURNAMENT_NOT_FOUND")) this.close();
  }

  /** A stream would not repeat what an answer overwrote, so an answer counts only without one. */
  async #read(): Promise<TournamentView | undefined> {
    const read = ++this.#reads.asked;
    const response = await this.#api.getTournament(this.#address()).catch((error: unknown) => {
      this.#closeIfMissing(error);
      throw error;
    });
    if (read > this.#reads.merged && !this.#wantsStream()) {
      this.#reads.merged = read;
      this.#merge(response);
    }
    return response.view;
  }

  #readUnlessStreaming(): void {
    if (!this.#isStreaming && this.status.get() !== "gone") this.#read().catch(() => undefined);
  }

  #merge({ view, serverTime }: Pick<WatchTournamentResponse, "view" | "serverTime">): void {
    if (this.status.get() === "gone") return;
    const before = this.get();
    if (view) {
      // Only the first message of a stream has the rules, and it has all the rest too.
      const kept = view.tournament ? undefined : before;
      const value = {
        ...view,
        tournament: view.tournament ?? kept?.tournament,
        progress: view.progress ?? kept?.progress,
        prizes: view.prizes ?? kept?.prizes,
        myEntry: view.myEntry ?? kept?.myEntry,
      };
      this.inviteCode = value.tournament?.inviteCode ?? "";
      // An entry that still names the old table is only late.
      const tableId = value.myEntry?.tableId ?? "";
      if (view.tournament || tableId !== before?.myEntry?.tableId) this.#follower.hear(tableId);
      this.take({ cursor: "", kind: { case: "snapshot", value } });
      this.#listenIfEntered();
    }
    // A listener may have closed it.
    if (this.status.get() !== "gone")
      this.take({ cursor: "", serverTime, kind: { case: "caughtUp" } });
  }

  /** Notices come on the tables' stream, for as long as the player has something to hear of. */
  #listenIfEntered(): void {
    if (!isPending(this.entry) || this.status.get() === "gone") {
      this.#stopListening?.();
      this.#stopListening = undefined;
    } else this.#stopListening ??= this.#listen();
  }

  #listen(): () => void {
    const stops = [
      this.#tables.onTournamentNotice((notice, tableId) => {
        if (notice.value.tournamentId !== this.id) return;
        this.#follower.hear(tableId);
        if (!tableId || tableId !== this.entry?.tableId) this.#readUnlessStreaming();
      }),
      // A new stream tells of a seat, but not of a result or a refund that came before it.
      this.#tables.connection.subscribe(({ state }) => {
        if (state === "live" && !this.table.get()) this.#readUnlessStreaming();
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }
}
