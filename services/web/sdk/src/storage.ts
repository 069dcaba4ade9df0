/** The part of `localStorage` that the SDK uses. */
export interface KeyValueStorage {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

/** Keeps the refresh token, which is a guest's only way back to their chips. */
export interface TokenStore {
  load(): string | undefined | Promise<string | undefined>;
  /** `undefined` means that the session is over. */
  save(refreshToken: string | undefined): void | Promise<void>;
}

/** A storage that lasts as long as the process. */
export function memoryStorage(): KeyValueStorage {
  const items = new Map<string, string>();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, value),
    removeItem: (key) => void items.delete(key),
  };
}

export function defaultStorage(): KeyValueStorage {
  try {
    return (window as Partial<Window>).localStorage ?? memoryStorage();
  } catch {
    // There is no window, or the browser's settings forbid storage.
    return memoryStorage();
  }
}

export function tokenStoreIn(storage: KeyValueStorage, key: string): TokenStore {
  return {
    load: () => storage.getItem(key) ?? undefined,
    save: (token) => (token === undefined ? storage.removeItem(key) : storage.setItem(key, token)),
  };
}

/** How many deals, spins, and rounds of each game the SDK remembers its own part in. */
const NOTEBOOK_ENTRIES = 500;

/** The latest notes of one kind. Tabs share them; a damaged or full storage only loses them. */
export class Notebook<Note> {
  constructor(
    private readonly storage: KeyValueStorage,
    private readonly key: string,
  ) {}

  get(id: string): Note | undefined {
    return this.#read().get(id);
  }

  set(id: string, note: Note): void {
    const entries = [...this.#read().set(id, note)].slice(-NOTEBOOK_ENTRIES);
    try {
      this.storage.setItem(this.key, JSON.stringify(entries));
    } catch {
      // Without the note, a check says "consistent" rather than "verified".
    }
  }

  #read(): Map<string, Note> {
    try {
      return new Map(JSON.parse(this.storage.getItem(this.key) ?? "[]") as [string, Note][]);
    } catch {
      return new Map();
    }
  }
}
