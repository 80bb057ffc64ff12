import { useEffect, useSyncExternalStore } from "react";
import { api, ApiError } from "../api/client";
import { getAll } from "../api/paging";
import { invalidate } from "../api/queries";
import type { Card, Schemas } from "../api/schema";
import { listen, type Push } from "../api/socket";
import { batched } from "../api/batching";
import { dueFirst, isWaiting, mergeCards } from "./cards";

interface Inbox {
  /** One that is `gone` went to someone else while this tab watched. It stays, so that those after it do not move. */
  cards: (Card & { gone?: true })[];
  /** Counts up whenever a card stops waiting for this person. */
  departures: number;
  loaded: boolean;
  error: Error | null;
}

const RECEIPT_SLACK = 10; // for cards that opened and closed without this tab seeing them

let inbox: Inbox = { cards: [], departures: 0, loaded: false, error: null };
const watchers = new Set<() => void>();

function update(change: Partial<Inbox>): void {
  const waiting = new Set((change.cards ?? inbox.cards).filter(isWaiting).map((card) => card.id));
  const gone = inbox.cards.filter((card) => isWaiting(card) && !waiting.has(card.id));
  inbox = { ...inbox, ...change, departures: inbox.departures + gone.length };
  for (const watcher of watchers) watcher();
}

function watch(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

export const receiveCards = (updates: Card[]) => update({ cards: mergeCards(inbox.cards, updates) });
const stillOpen = () => inbox.cards.filter((card) => card.status === "open" && !card.gone);
export const tidyInbox = () => update({ cards: dueFirst(stillOpen()) });

const withGone = (isGone: (id: string) => boolean): Inbox["cards"] =>
  inbox.cards.map((card) => (isGone(card.id) ? { ...card, canAnswer: false, gone: true } : card));

/** Asks how a card that is no longer listed ended. */
async function followUp({ id }: Card): Promise<void> {
  try {
    receiveCards([await api.get<Card>(`checkpoints/${id}/`)]);
  } catch (error) {
    if (!(error instanceof ApiError && [403, 404].includes(error.status))) throw error;
    update({ cards: withGone((other) => other === id) });
  }
}

export async function refreshInbox(): Promise<Error | null> {
  try {
    const before = stillOpen();
    const open = await getAll<Card>("checkpoints/?status=open&limit=1000");
    update({ cards: mergeCards(inbox.cards, open), loaded: true, error: null });
    const listed = new Set(open.map((card) => card.id));
    // The push that said one of the receipts was erased may have been lost.
    const receipts = inbox.cards.filter((card) => card.status !== "open" && !card.erased).length;
    if (receipts) {
      const path = `checkpoints/?status=closed&order=closed&limit=${Math.min(receipts + RECEIPT_SLACK, 1000)}`;
      receiveCards((await api.get<Schemas["CardViewPage"]>(path)).results as Card[]);
    }
    for (const card of before) if (!listed.has(card.id)) await followUp(card);
  } catch (error) {
    update({ error: error as Error });
  }
  return inbox.error;
}

export const useInbox = () => useSyncExternalStore(watch, () => inbox);

/** Keeps the inbox current on every page. Gives the number of cards that wait for this person. */
export function useLiveInbox(): number {
  useEffect(() => {
    // In one queue, so that a card that has gone is not brought back by older updates.
    const applyPushes = batched((pushes: Push[]) => {
      const newest = new Map<string, Card | null>();
      for (const push of pushes) {
        if (push.type === "checkpoint") newest.set(push.checkpoint.id, push.checkpoint);
        if (push.type === "checkpoint-gone") newest.set(push.id, null);
      }
      if ([...newest.values()].some((card) => card?.erased)) void invalidate(["cards"], ["card"], ["left-card"]);
      const kept = withGone((id) => newest.get(id) === null);
      const pushed = [...newest.values()].flatMap((card) => card ?? []);
      update({ cards: mergeCards(kept, pushed) });
    });
    return listen({
      subscribe: () => ({ subscribe: "inbox" }),
      unsubscribe: { unsubscribe: "inbox" },
      receive: (push) => push.type.startsWith("checkpoint") && applyPushes(push),
      poll: refreshInbox,
    });
  }, []);
  return useSyncExternalStore(watch, () => inbox.cards.filter(isWaiting).length);
}
