import { expect, it } from "vitest";
import type { RunEvent } from "../api/schema";
import { neverAsked } from "./unanswered";

it("tells a question that opened no card from one that ran out of time beside it", () => {
  const error = { kind: "nobody", step: "ask", message: "" };
  const events = [
    { type: "step-started", step: "each", frame: 0 },
    { type: "step-started", step: "ask", frame: 1 },
    { type: "step-started", step: "ask", frame: 2 },
    { type: "card-opened", step: "ask", frame: 1 },
    { type: "step-failed", step: "ask", frame: 2, error },
    { type: "step-failed", step: "ask", frame: 1, error },
    { type: "step-failed", step: "each", frame: 0, error },
  ] as RunEvent[];
  expect([...neverAsked(events)]).toEqual([events[2]]);
});
