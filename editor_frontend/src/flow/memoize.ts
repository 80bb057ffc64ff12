const MAX_ENTRIES = 20_000;

/** Caches results by their text, for work that every edit repeats for every step. */
export function memoize<T>(work: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    if (known.size > MAX_ENTRIES) known.clear();
    if (!known.has(text)) known.set(text, work(text));
    return known.get(text) as T;
  };
}

/** Caches results by the identity of a flow or a step, which are never mutated. */
export function weakMemoize<From extends object, T>(work: (from: From) => T): (from: From) => T {
  const known = new WeakMap<From, T>();
  return (from) => {
    if (!known.has(from)) known.set(from, work(from));
    return known.get(from) as T;
  };
}
