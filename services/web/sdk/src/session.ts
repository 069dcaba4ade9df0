import { type JsonObject, toJson } from "@bufbuild/protobuf";
import { type Client, Code, createClient, type Transport } from "@connectrpc/connect";

import {
  AccountService,
  ExportAccountResponseSchema,
  type Player,
  type Session as Tokens,
} from "../gen/accounts.js";
import { CroupierError } from "./errors.js";
import type { TokenStore } from "./storage.js";
import { type Store, Writable } from "./store.js";
import { ANONYMOUS, type CallSettings, type Credentials, resilient } from "./transport.js";

/** The part of its life after which an access token is replaced. */
const RENEW_AFTER = 0.8;

interface Grant {
  player?: Player;
  session?: Tokens;
}

/** Who is playing. It keeps their tokens fresh for every other part of the SDK. */
export class Session {
  readonly #player = new Writable<Player | undefined>(undefined);
  /** The player, or `undefined` before signing in and after the session has ended. */
  readonly player: Store<Player | undefined> = this.#player;
  readonly #endReason = new Writable<CroupierError | undefined>(undefined);
  /** Why the session ended, such as ACCOUNT_BANNED, unless this client ended it or began another. */
  readonly endReason: Store<CroupierError | undefined> = this.#endReason;
  /** Calls as the player, with retries. Pass it to `createClient` for any service. */
  readonly transport: Transport;

  readonly #store: TokenStore;
  readonly #anonymous: Client<typeof AccountService>;
  readonly #signedIn: Client<typeof AccountService>;
  #access: { token: string; renewAt: number; expiresAt: number } | undefined;
  #refreshing: Promise<void> | undefined;
  /** Counts sign-ins and sign-outs, so that a slow refresh cannot undo one. */
  #generation = 0;

  constructor(inner: Transport, store: TokenStore, settings: CallSettings) {
    const credentials: Credentials = {
      accessToken: () => this.accessToken(),
      refused: (token) => {
        if (this.#access?.token === token) this.#access.renewAt = this.#access.expiresAt = 0;
      },
    };
    this.#store = store;
    this.transport = resilient(inner, credentials, settings);
    this.#signedIn = createClient(AccountService, this.transport);
    this.#anonymous = createClient(AccountService, resilient(inner, ANONYMOUS, settings));
  }

  /** Carries on the stored session, if there is one that is still good. */
  async resume(): Promise<Player | undefined> {
    if (!this.#access) await this.#refresh();
    return this.player.get();
  }

  /** Carries on the stored session, or else becomes a new guest. */
  async playAsGuest(name = ""): Promise<Player> {
    return (await this.resume()) ?? this.#begin(await this.#anonymous.createGuest({ name }));
  }

  /** Takes a name and a password. A guest keeps their chips and seats. */
  async register(name: string, password: string): Promise<Player> {
    const accounts = (await this.resume())?.guest ? this.#signedIn : this.#anonymous;
    return this.#begin(await accounts.register({ name, password }));
  }

  async logIn(name: string, password: string): Promise<Player> {
    return this.#begin(await this.#anonymous.logIn({ name, password }));
  }

  /** Signs in with a JWT from an OpenID Connect issuer. A guest is linked to that identity. */
  async exchangeIdentityToken(identityToken: string, name = ""): Promise<Player> {
    const accounts = (await this.resume())?.guest ? this.#signedIn : this.#anonymous;
    return this.#begin(await accounts.exchangeIdentityToken({ identityToken, name }));
  }

  /** Signs in with a one-time code from an operator. */
  async resetPassword(resetCode: string, newPassword: string): Promise<Player> {
    return this.#begin(await this.#anonymous.resetPassword({ resetCode, newPassword }));
  }

  /** Changes the player's name, which a registered player then logs in with. */
  async changeName(name: string): Promise<Player> {
    const { player } = await this.#signedIn.changeName({ name });
    if (!player) throw new CroupierError("no player came", { code: Code.Internal });
    // Someone else may have signed in meanwhile.
    if (player.playerId === this.player.get()?.playerId) this.#player.set(player);
    return player;
  }

  /** Takes over a session that some other call returned. */
  adopt(response: Grant): Promise<Player> {
    return this.#begin(response);
  }

  /** Ends the session. A guest cannot come back. */
  async logOut({ everywhere = false } = {}): Promise<void> {
    try {
      await this.#signedIn.logOut({ everywhere });
    } catch (cause) {
      if (CroupierError.from(cause).code !== Code.Unauthenticated) throw cause;
    }
    await this.#end();
  }

  /** Erases the account for good, and ends the session. A guest needs no password. */
  async deleteAccount(password = ""): Promise<void> {
    await this.#signedIn.deleteAccount({ password });
    await this.#end();
  }

  /** All that the accounts service holds about the player, ready for `JSON.stringify`. */
  async exportAccount(): Promise<JsonObject> {
    let whole;
    for await (const part of this.#signedIn.exportAccount({})) {
      if (whole) whole.entries.push(...part.entries);
      else whole = part;
    }
    if (!whole) throw new CroupierError("no export came", { code: Code.Internal });
    return toJson(ExportAccountResponseSchema, whole, { alwaysEmitImplicit: true }) as JsonObject;
  }

  /** A fresh access token, such as for your own back end. */
  async accessToken(): Promise<string | undefined> {
    if (this.#access && Date.now() >= this.#access.expiresAt) await this.#refresh();
    // While the old token is good, play must not wait on the accounts service.
    else if (this.#access && Date.now() >= this.#access.renewAt)
      this.#refresh().catch(() => undefined);
    return this.#access?.token;
  }

  #refresh(): Promise<void> {
    return (this.#refreshing ??= this.#renew().finally(() => (this.#refreshing = undefined)));
  }

  async #renew(): Promise<void> {
    const generation = this.#generation;
    // Another tab may have moved the token on, and using an old one ends the session.
    const refreshToken = await this.#store.load();
    let grant: Grant | undefined;
    let refusal: CroupierError | undefined;
    try {
      if (refreshToken) grant = await this.#anonymous.refreshSession({ refreshToken });
    } catch (cause) {
      refusal = CroupierError.from(cause);
      const { code, reason } = refusal;
      // A proxy's 401 has no reason, and must not cost a guest their only way back.
      if (!reason || (code !== Code.Unauthenticated && code !== Code.PermissionDenied)) throw cause;
    }
    const stored = await this.#store.load();
    if (generation !== this.#generation) return;
    if (stored !== refreshToken && stored !== grant?.session?.refreshToken) return this.#renew();
    if (grant) await this.#begin(grant);
    else if (refusal) await this.#end(refusal);
    else if (this.player.get()) {
      const details = { code: Code.Unauthenticated, reason: "SESSION_ENDED" };
      await this.#end(new CroupierError("the session was ended in another tab", details));
    }
  }

  async #begin({ player, session }: Grant): Promise<Player> {
    if (!player || !session) throw new CroupierError("no session came", { code: Code.Internal });
    this.#generation++;
    await this.#store.save(session.refreshToken);
    const life = session.expiresInSeconds * 1000;
    const [renewAt, expiresAt] = [Date.now() + life * RENEW_AFTER, Date.now() + life];
    this.#access = { token: session.accessToken, renewAt, expiresAt };
    this.#endReason.set(undefined);
    this.#player.set(player);
    return player;
  }

  async #end(reason?: CroupierError): Promise<void> {
    this.#generation++;
    this.#endReason.set(reason);
    this.#access = undefined;
    this.#player.set(undefined);
    await this.#store.save(undefined);
  }
}
