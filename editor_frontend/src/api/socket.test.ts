import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { api, ApiError } from "./client";
import { isReachable, watchReachability } from "./reachability";
import { listen } from "./socket";

const link = { readyState: 0, send: vi.fn() };
const stops: (() => void)[] = [];
let failing: Record<string, Response | Error | undefined> = {};

/** Follows a path by polling, as a page does. Gives the way to stop. */
function follow(path: string) {
  const poll = () =>
    api.get(path).then(
      () => null,
      (error: ApiError) => error,
    );
  const stop = listen({ subscribe: () => ({}), unsubscribe: {}, receive: vi.fn(), poll });
  stops.push(stop);
  return stop;
}

function changesOfReachability(): boolean[] {
  const seen: boolean[] = [];
  stops.push(watchReachability(() => seen.push(isReachable())));
  return seen;
}

beforeEach(async () => {
  vi.useFakeTimers();
  failing = {};
  link.readyState = 0;
  vi.stubGlobal("location", { origin: "http://127.0.0.1" });
  vi.stubGlobal(
    "WebSocket",
    Object.assign(
      function () {
        return link;
      },
      { OPEN: 1 },
    ),
  );
  vi.stubGlobal("fetch", (url: string) => {
    const failure = failing[url.replace("/api/v1/", "")];
    return failure instanceof Error ? Promise.reject(failure) : Promise.resolve(failure?.clone() ?? Response.json({}));
  });
  await api.get("me/");
});

afterEach(() => {
  for (const stop of stops.splice(0)) stop();
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test.each([
  ["no answer", new TypeError("Failed to fetch")],
  ["a proxy's error page", new Response("<h1>Gateway Timeout</h1>", { status: 504 })],
  ["a database outage", Response.json({ detail: "Try again." }, { status: 503 })],
])("a part that gets %s keeps the page marked as out of date while others are answered", async (_, failure) => {
  const seen = changesOfReachability();
  failing = { "run/": failure };
  follow("run/");
  await vi.advanceTimersByTimeAsync(500);
  follow("inbox/");

  await vi.advanceTimersByTimeAsync(20_000);
  expect(seen).toEqual([false]);

  failing = {};
  await vi.advanceTimersByTimeAsync(2_000);
  expect(seen).toEqual([false, true]);
});

test("the mark goes with the part that was cut off", async () => {
  failing = { "run/": Response.json({}, { status: 503 }) };
  const stop = follow("run/");
  await vi.advanceTimersByTimeAsync(100);
  expect(isReachable()).toBe(false);

  stop();
  expect(isReachable()).toBe(true);
});

test("a refusal is no outage", async () => {
  const seen = changesOfReachability();
  failing = { "run/": Response.json({ detail: "There is no such run." }, { status: 404 }) };
  follow("run/");

  await vi.advanceTimersByTimeAsync(10_000);
  expect(seen).toEqual([]);
});

test("one lost call is checked up on within seconds, even while the socket is open", async () => {
  link.readyState = 1;
  follow("inbox/");
  await vi.advanceTimersByTimeAsync(100);
  failing = { "flows/": new TypeError("Failed to fetch") };
  await expect(api.get("flows/")).rejects.toBeInstanceOf(ApiError);
  expect(isReachable()).toBe(false);

  await vi.advanceTimersByTimeAsync(2_000);
  expect(isReachable()).toBe(true);
});
