const PAUSE_MS = 30;

/** Thousands of pushes can come at once. Each lot is handed on together, so that it is drawn once. */
export function batched<T>(handle: (items: T[]) => void): (item: T) => void {
  const waiting: T[] = [];
  return (item) => {
    if (waiting.push(item) === 1) setTimeout(() => handle(waiting.splice(0)), PAUSE_MS);
  };
}
