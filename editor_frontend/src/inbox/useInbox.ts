import { useEffect, useSyncExternalStore } from "react";
import { api, ApiError } from "../api/client";
import { getAll } from "../api/paging";
import type { Card } from "../api/schema";
import { listen } from "../api/socket";
import { batched } from "../api/batching";
import { isWaiting, withNews } from "./cards";

interface Inbox {
  cards: Card[];
  loaded: boolean;
  error: Error | null;
}

let inbox: Inbox = { cards: [], loaded: false, error: null };
const watchers = new Set<() => void>();

function update(change: Partial<Inbox>): void {
  inbox = { ...inbox, ...change };
  for (const watcher of watchers) watcher();
}

function watch(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

export const hearOf = (news: Card[]) => update({ cards: withNews(inbox.cards, news) });
export const forgetClosed = () => update({ cards: inbox.cards.filter((card) => card.status === "open") });

/** Asks how a card that is no longer listed ended. */
async function followUp({ id }: Card): Promise<void> {
  try {
    hearOf([await api.get<Card>(`checkpoints/${id}/`)]);
  } catch (error) {
    if (!(error instanceof ApiError && [403, 404].includes(error.status))) throw error;
    update({ cards: inbox.cards.filter((card) => card.id !== id) });
  }
}

export async function refreshInbox(): Promise<void> {
  try {
    const before = inbox.cards.filter((card) => card.status === "open");
    const open = await getAll<Card>("checkpoints/?status=open&limit=1000");
    update({ cards: withNews(inbox.cards, open), loaded: true, error: null });
    const listed = new Set(open.map((card) => card.id));
    for (const card of before) if (!listed.has(card.id)) await followUp(card);
  } catch (error) {
    update({ error: error as Error });
  }
}

export const useInbox = () => useSyncExternalStore(watch, () => inbox);

/** Keeps the inbox current on every page. Gives the number of cards that wait for this person. */
export function useLiveInbox(): number {
  useEffect(() => {
    const hear = batched(hearOf);
    return listen({
      subscribe: () => ({ subscribe: "inbox" }),
      unsubscribe: { unsubscribe: "inbox" },
      receive: (push) => push.type === "checkpoint" && hear(push.checkpoint),
      poll: refreshInbox,
    });
  }, []);
  return useSyncExternalStore(watch, () => inbox.cards.filter(isWaiting).length);
}
