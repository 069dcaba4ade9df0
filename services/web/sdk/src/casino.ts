import type { DescService } from "@bufbuild/protobuf";
import { type Client, createClient, type Transport } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";

import * as accounts from "../gen/accounts.js";
import { ArcadeService } from "../gen/arcade.js";
import { BlackjackService } from "../gen/blackjack.js";
import { EvaluatorService } from "../gen/evaluator.js";
import { HouseTableService } from "../gen/house.js";
import { RouletteService } from "../gen/roulette.js";
import { SlotsService } from "../gen/slots.js";
import { TableService } from "../gen/tables.js";
import { TournamentService } from "../gen/tournaments.js";
import { Arcade } from "./arcade/arcade.js";
import { Clock } from "./clock.js";
import { LiveFriends } from "./friends.js";
import { LiveBlackjack } from "./house/blackjack.js";
import { HouseGame } from "./house/game.js";
import { LiveRoulette } from "./house/roulette.js";
import { type Connection, worstOf } from "./resume.js";
import type { Context } from "./rooms.js";
import { type Fetch, type GetRandomValues, randomSource, streamingFetch } from "./runtime.js";
import { Session } from "./session.js";
import { Slots } from "./slots/slots.js";
import { defaultStorage, type KeyValueStorage, type TokenStore, tokenStoreIn } from "./storage.js";
import { type Store, Writable } from "./store.js";
import { Tables } from "./tables/tables.js";
import { Tournaments } from "./tournaments/tournaments.js";
import { watchWallet } from "./wallet.js";

export type CasinoOptions = (
  | {
      /** Where the casino speaks gRPC-Web, such as `http://127.0.0.1:7777`. */
      url: string;
      /** In place of the global `fetch`, where that cannot stream, as in React Native. */
      fetch?: Fetch;
      transport?: undefined;
    }
  | {
      /** Any Connect transport, such as native gRPC from `@connectrpc/connect-node`. */
      transport: Transport;
      url?: undefined;
      fetch?: undefined;
    }
) & {
  /** For the refresh token and for notes on deals, spins and rounds. `localStorage`, or else memory. */
  storage?: KeyValueStorage;
  /** Keeps the refresh token somewhere other than `storage`, such as a keychain. */
  tokenStore?: TokenStore;
  /** In place of `crypto.getRandomValues`, where that is missing, as in React Native. */
  getRandomValues?: GetRandomValues;
  /** How long one attempt at a call may take. 10 s by default. */
  timeoutMs?: number;
  /** How long a call is retried for. 30 s by default. */
  patienceMs?: number;
  /** How long a stream may be silent before it is replaced. Heartbeats come every 15 s; 20 s by default. */
  silenceMs?: number;
};

const SERVICES = {
  account: accounts.AccountService,
  arcade: ArcadeService,
  blackjack: BlackjackService,
  bonuses: accounts.BonusService,
  evaluator: EvaluatorService,
  friends: accounts.FriendService,
  house: HouseTableService,
  info: accounts.InfoService,
  leaderboard: accounts.LeaderboardService,
  limits: accounts.LimitService,
  people: accounts.PeopleService,
  reports: accounts.ReportService,
  roulette: RouletteService,
  slots: SlotsService,
  tables: TableService,
  tournaments: TournamentService,
  wallet: accounts.WalletService,
};

/** A client for each service that players may call. */
export type Api = { readonly [Name in keyof typeof SERVICES]: Client<(typeof SERVICES)[Name]> };

/** One player's connection to a casino. */
export class Casino {
  readonly session: Session;
  readonly tables: Tables;
  readonly tournaments: Tournaments;
  readonly blackjack: HouseGame<LiveBlackjack>;
  readonly roulette: HouseGame<LiveRoulette>;
  readonly slots: Slots;
  readonly arcade: Arcade;
  readonly friends: LiveFriends;
  /** Every RPC, with the token, a request id, retries and typed errors added. */
  readonly api: Api;
  /** The player's chips, live for as long as it has a subscriber. */
  readonly balance: Store<accounts.Balance | undefined>;
  /** The state of whichever stream is doing worst. */
  readonly connection: Store<Connection>;
  readonly clock = new Clock();

  readonly #playerId = new Writable("");
  readonly #stopFollowingSession: () => void;

  constructor(options: CasinoOptions) {
    const { timeoutMs = 10_000, patienceMs = 30_000, silenceMs = 20_000 } = options;
    const baseUrl = options.url?.trim().replace(/\/+$/, "") ?? "";
    const storage = options.storage ?? defaultStorage();
    // One page may talk to several casinos, and a token must go to no other than its own.
    const prefix = `croupier:${baseUrl}:`;
    const randomBytes = randomSource(options.getRandomValues);
    this.session = new Session(
      options.transport ??
        createGrpcWebTransport({ baseUrl, fetch: streamingFetch(options.fetch) }),
      options.tokenStore ?? tokenStoreIn(storage, `${prefix}session`),
      { timeoutMs, patienceMs, randomBytes },
    );
    const playerId = this.#playerId;
    this.#stopFollowingSession = this.session.player.subscribe((player) =>
      playerId.set(player?.playerId ?? ""),
    );

    const { transport } = this.session;
    const context: Context = {
      transport,
      clock: this.clock,
      storage,
      prefix,
      silenceMs,
      playerId,
      randomBytes,
    };
    const clients = Object.entries(SERVICES).map(([name, service]) => [name, this.client(service)]);
    this.api = Object.fromEntries(clients) as Api;
    this.tables = new Tables(context);
    this.tournaments = new Tournaments(context, this.tables);
    this.blackjack = new HouseGame(context, "blackjack", LiveBlackjack);
    this.roulette = new HouseGame(context, "roulette", LiveRoulette);
    this.slots = new Slots(context);
    this.arcade = new Arcade(context);
    this.friends = new LiveFriends(context);
    const wallet = watchWallet(context);
    this.balance = wallet.balance;
    const games = [this.tables, this.tournaments, this.blackjack, this.roulette, this.arcade];
    const parts = [...games, this.friends, wallet];
    const worst = new Writable(worstOf([]));
    const update = () => worst.set(worstOf(parts.map((part) => part.connection.get())));
    for (const part of parts) part.connection.subscribe(update);
    this.connection = worst;
  }

  /** A client for any generated service, with all that `api` adds. */
  client<Service extends DescService>(service: Service): Client<Service> {
    return createClient(service, this.session.transport);
  }

  /** Ends every stream for good, so that a Node process can exit. Seats and the session stay. */
  close(): void {
    this.#stopFollowingSession();
    this.#playerId.set("");
  }
}
