/** Calls its listeners in turn. One that throws is reported, and stops no other. */
export class Emitter<Args extends unknown[]> {
  readonly #listeners = new Set<(...args: Args) => void>();

  /** `onDemand` hears when the first listener comes, and when the last one goes. */
  constructor(private readonly onDemand?: () => void) {}

  get wanted(): boolean {
    return this.#listeners.size > 0;
  }

  readonly on = (listener: (...args: Args) => void): (() => void) => {
    const own = (...args: Args) => listener(...args);
    this.#listeners.add(own);
    if (this.#listeners.size === 1) this.onDemand?.();
    return () => {
      if (this.#listeners.delete(own) && !this.wanted) this.onDemand?.();
    };
  };

  emit(...args: Args): void {
    for (const listener of [...this.#listeners]) {
      try {
        if (this.#listeners.has(listener)) listener(...args);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}

/**
 * A value that changes. Each value is immutable, and both functions may be passed on unbound, as
 * React's `useSyncExternalStore` wants them.
 */
export interface Store<T> {
  readonly get: () => T;
  /** Calls `listener` now and after each change, until the returned function is called. */
  readonly subscribe: (listener: (value: T) => void) => () => void;
}

export class Writable<T> implements Store<T> {
  #value: T;
  readonly #changes: Emitter<[T]>;

  constructor(value: T, onDemand?: () => void) {
    this.#value = value;
    this.#changes = new Emitter(onDemand);
  }

  get wanted(): boolean {
    return this.#changes.wanted;
  }

  readonly get = (): T => this.#value;

  readonly subscribe = (listener: (value: T) => void): (() => void) => {
    const stop = this.#changes.on(listener);
    listener(this.#value);
    return stop;
  };

  set(value: T): void {
    if (value === this.#value) return;
    this.#value = value;
    this.#changes.emit(value);
  }
}
