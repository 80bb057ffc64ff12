import { expect, test } from "vitest";
import type { RunEvent } from "../api/schema";
import { calledFlowOf, foldEvents, stateOf, visitsAround } from "./fold";
import { trailOf } from "./marks";
import { withEvents } from "./useLiveRun";

const history = (...events: object[]) =>
  [{ type: "run-started", input: { a: 1 } }, ...events].map(
    (event, index) => ({ seq: index + 1, at: "", frame: 0, ...event }) as RunEvent,
  );
const set = (frame: number, step: string, result: unknown, next?: string) => ({
  type: "step-completed",
  frame,
  step,
  assignTo: step,
  result,
  next,
});
const enter = (frame: number, kind: string, more = {}) => ({
  type: "frame-started",
  frame,
  parent: 0,
  step: "outer",
  kind,
  ...more,
});
const fail = (frame: number, step: string, action: string) => ({ type: "step-failed", frame, step, action });
const trail = (events: RunEvent[], count?: number) => trailOf(visitsAround(foldEvents(events, count).top));

test("any number of events gives the state and the route as they then were", () => {
  const events = history(
    set(0, "b", 2, "ask"),
    { type: "step-started", step: "ask", question: "?" },
    set(0, "ask", "Yes"),
  );
  expect([1, 2, 4].map((count) => stateOf(foldEvents(events, count).top))).toEqual([
    { a: 1 },
    { a: 1, b: 2 },
    { a: 1, b: 2, ask: "Yes" },
  ]);
  expect(trail(events, 3)).toEqual({
    marks: { b: { state: "visited" }, ask: { state: "waiting" } },
    route: [["b", "ask"]],
    at: "ask",
  });
});

test.each([
  ["pass", { a: 1, b: 2 }, { a: 1, b: 2 }],
  ["item", { a: 1 }, { a: 1, b: 2 }],
  ["branch", { a: 1 }, { a: 1, b: 2 }],
  ["subflow", { a: 1 }, { b: 2 }],
])("a %s sees and writes only what the language lets it", (kind, outer, inner) => {
  const { frames } = foldEvents(history(enter(1, kind), set(1, "b", 2)));
  expect([...frames.values()].map(stateOf)).toEqual([outer, inner]);
});

test("attempts are one visit, also when an enclosing step takes a failed item up again", () => {
  const events = history(
    enter(1, "item"),
    fail(1, "pay", "retry"),
    fail(1, "pay", "fail"),
    { type: "frame-ended", frame: 1, status: "failed" },
    fail(0, "outer", "retry"),
    { type: "frame-resumed", frame: 1 },
    set(1, "pay", "ok"),
  );
  expect(trail(events, 5).marks.pay).toEqual({ state: "failed" });
  expect(trail(events).marks.pay).toEqual({ state: "visited" });
});

test("one failed item among thousands still shows", () => {
  const items = Array.from({ length: 5_000 }, (_, n) => [
    enter(n + 1, "item"),
    n === 7 ? fail(n + 1, "pay", "fail") : set(n + 1, "pay", n),
  ]);
  expect(trail(history(...items.flat())).marks.pay).toEqual({ state: "failed", badge: "5000×" });
});

test("a run is at its open step, else where it failed, else where it ended", () => {
  const items = [enter(1, "item"), fail(1, "pay", "fail"), enter(2, "item"), set(2, "pay", 1), set(2, "tell", 1)];
  expect(trail(history(...items, fail(0, "outer", "fail"))).at).toBe("pay");
  const events = history(
    fail(0, "look", "skip"),
    { type: "step-started", step: "ask" },
    set(0, "ask", 1),
    set(0, "end", 1),
  );
  expect([1, 3, 5].map((count) => trail(events, count).at)).toEqual(["", "ask", "end"]);
});

test("a called flow's steps stay off its caller's canvas", () => {
  const events = history(enter(1, "subflow", { flowId: "child" }), set(1, "inner", 2));
  const [top, called] = [...foldEvents(events).frames.values()];
  expect(Object.keys(trail(events).marks)).toEqual(["outer"]);
  expect([top, called].map((frame) => frame && calledFlowOf(frame))).toEqual([undefined, "child"]);
});

test("events heard twice or too early leave no repeat and no gap", () => {
  const events = history(set(0, "b", 2), set(0, "c", 3), set(0, "d", 4));
  expect(withEvents(events.slice(0, 2), events.slice(3))).toEqual(events.slice(0, 2));
  expect(withEvents(events.slice(0, 2), events)).toEqual(events);
});

test("a question that got no decision is marked with the reason, and not as failed", () => {
  const start = { type: "step-started", step: "ask", question: "?" };
  const silence = { ...fail(0, "ask", "skip"), error: { kind: "nobody", step: "ask" } };
  expect(trail(history(start, { type: "card-opened", step: "ask" }, silence)).marks.ask?.state).toBe("expired");
  expect(trail(history(start, silence)).marks.ask?.state).toBe("unasked");
  expect(trail(history(start, fail(0, "ask", "skip"))).marks.ask?.state).toBe("failed");
});
