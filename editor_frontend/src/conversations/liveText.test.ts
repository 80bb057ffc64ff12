import { expect, test } from "vitest";
import type { RunEvent } from "../api/schema";
import type { Push } from "../api/socket";
import { withPush, type Writings } from "./liveText";

const piece = (offset: number, text: string, call = "a"): Push => ({
  type: "text",
  runId: "r",
  step: "s",
  transcript: 1,
  call,
  offset,
  text,
});
const spent: Push = { type: "event", runId: "r", event: { type: "agent-spent", transcript: 1, seq: 7 } as RunEvent };
const after = (...pushes: Push[]) => pushes.reduce<Writings>(withPush, new Map()).get(1);

test("pieces join up, also after an emoji, and one heard twice counts once", () => {
  expect(after(piece(0, "Hi 😀 "), piece(6, "there"), piece(6, "there"))?.text).toBe("Hi 😀 there");
});

test("what was missed is shown as a gap", () => {
  expect(after(piece(40, "late"))?.text).toBe("… late");
});

test("a reply ends with its call, and the next one starts afresh", () => {
  expect(after(piece(0, "One"), spent)?.endedAt).toBe(7);
  expect(after(piece(0, "One"), spent, piece(0, "Two", "b"))).toEqual({ call: "b", text: "Two", end: 3 });
});
