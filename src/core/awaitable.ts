/** A value, or a promise of one. Steps that need no sandbox never touch the microtask queue. */
export type Awaitable<T> = T | Promise<T>;

/** Like `Promise.then`, but runs at once on a plain value. */
export function andThen<T, U>(value: Awaitable<T>, next: (value: T) => Awaitable<U>): Awaitable<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}
