// Values that are computed on first use and then remembered.

export interface Query<Context, Value> {
  readonly compute: (context: Context, key: string) => Value;
  /**
   * Makes the query a firewall: after a change it is recomputed at once, and what read it is left alone if the value
   * is the same. Give it to small facts that many others read, such as a skill's name.
   */
  readonly equals?: (a: Value, b: Value) => boolean;
  /** Roughly the bytes that a value holds. Weighed values may be dropped, and are recomputed when next read. */
  readonly weigh?: (value: Value) => number;
}

export interface Memo {
  get<Context, Value>(query: Query<Context, Value>, context: Context, key: string): Value;
  /** Called between one file's work and the next, when nobody needs the large values of the last. */
  release(): void;
}

/** Weighed values are dropped when together they pass this. */
export const KEPT_BYTES = 32 * 1024 * 1024;

export function sameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}
