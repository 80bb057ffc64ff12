/** The one websocket. It reconnects by itself, and subscribes again from where each listener left off. */
import { mayPass } from "./client";
import { parseJson, stringifyJson } from "./json";
import { isReachable, setReachable } from "./reachability";
import type { Card, Run, RunEvent } from "./schema";

export type Push =
  | { type: "event"; runId: string; event: RunEvent }
  | { type: "text"; runId: string; step: string; transcript: number; call: string; offset: number; text: string }
  | { type: "run"; run: Run }
  | { type: "request"; runId: string; seq: number }
  | { type: "checkpoint"; checkpoint: Card }
  | { type: "checkpoint-gone"; id: string }
  | { type: "error"; message: string };

interface Listener {
  subscribe: () => object;
  unsubscribe: object;
  receive: (push: Push) => void;
  /** Asks over HTTP for what the socket would have said. It never rejects, but gives what went wrong. */
  poll: () => Promise<Error | null>;
}

const POLL_MS = 2_000;
// A link can die without closing, so even an open socket is checked up on.
const POLL_WHILE_OPEN_MS = 30_000;
const LONGEST_RECONNECT_MS = 5_000;

/** Each listener, with what it does when the socket opens. */
const listeners = new Map<Listener, () => void>();
const bystanders = new Set<(push: Push) => void>();
let socket: WebSocket | undefined;
let failures = 0;

const isOpen = () => socket?.readyState === WebSocket.OPEN;

function send(message: object): void {
  if (isOpen()) socket?.send(stringifyJson(message));
}

function connect(): void {
  socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws/`);
  socket.onopen = () => {
    failures = 0;
    for (const join of listeners.values()) join();
  };
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    const push = parseJson(data) as unknown as Push;
    for (const listener of listeners.keys()) listener.receive(push);
    for (const hear of bystanders) hear(push);
  };
  socket.onclose = () => {
    const pause = Math.min(250 * 2 ** failures++, LONGEST_RECONNECT_MS);
    setTimeout(connect, pause * (0.5 + Math.random() / 2));
  };
}

/** Hears what others have subscribed to, until the returned function is called. */
export function overhear(hear: (push: Push) => void): () => void {
  bystanders.add(hear);
  return () => void bystanders.delete(hear);
}

/** Keeps a listener up to date, by socket or else by polling, until the returned function is called. */
export function listen(listener: Listener): () => void {
  // One poll at a time. The first comes before subscribing: a long history is far quicker in one piece.
  let polls = Promise.resolve();
  let polledAt = 0;
  const poll = () => {
    polledAt = Infinity;
    polls = polls.then(listener.poll).then((error) => {
      polledAt = Date.now();
      if (listeners.has(listener)) setReachable(listener, !mayPass(error));
    });
  };
  const join = () =>
    void polls.then(() => {
      if (!listeners.has(listener) || !isOpen()) return;
      send(listener.subscribe());
      poll(); // for what ended just before the subscription
    });
  const timer = setInterval(() => {
    if (Date.now() - polledAt > (isOpen() && isReachable() ? POLL_WHILE_OPEN_MS : 0)) poll();
  }, POLL_MS);

  listeners.set(listener, join);
  poll();
  if (isOpen()) join();
  if (!socket) connect();
  return () => {
    clearInterval(timer);
    listeners.delete(listener);
    setReachable(listener, true);
    send(listener.unsubscribe);
  };
}
