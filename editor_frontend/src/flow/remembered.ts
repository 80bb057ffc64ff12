const MOST_REMEMBERED = 20_000;

/** For work on text that every edit repeats for every step. */
export function remembered<T>(work: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    if (!known.has(text)) known.set(text, work(text));
    return known.get(text) as T;
  };
}

/** For what is worked out from a flow or a step. Neither is ever mutated. */
export function derived<From extends object, T>(work: (from: From) => T): (from: From) => T {
  const known = new WeakMap<From, T>();
  return (from) => {
    if (!known.has(from)) known.set(from, work(from));
    return known.get(from) as T;
  };
}
