/** Whether the last call reached the server. */
let reachable = true;
const watchers = new Set<() => void>();

export const isReachable = () => reachable;

export function setReachable(now: boolean): void {
  if (now === reachable) return;
  reachable = now;
  for (const watcher of watchers) watcher();
}

export function watchReachability(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}
