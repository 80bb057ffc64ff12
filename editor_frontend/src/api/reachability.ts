/** Whether the page hears from the server. One part's success does not make up for another's failure. */
import { useSyncExternalStore } from "react";

const cutOff = new Set<object>();
const watchers = new Set<() => void>();

export const isReachable = () => cutOff.size === 0;

export function setReachable(part: object, now: boolean): void {
  const before = isReachable();
  if (now) cutOff.delete(part);
  else cutOff.add(part);
  if (isReachable() !== before) for (const watcher of watchers) watcher();
}

export function watchReachability(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

export const useReachable = () => useSyncExternalStore(watchReachability, isReachable);
