import { expect, it } from "vitest";
import { newStep } from "../blank";
import { drawFlow } from "../layout/drawing";
import { FLOW_START, targetOf } from "../links";
import type { Flow, Spot } from "../model";
import { moveStep, whyNotMove } from "../moving";
import { same } from "../tree";
import { at, edited, examples, expectWellFormed, expense, flowOf } from "./flows";

const [APPROVE, OTHERWISE] = [at("ask-answer", "cases", 0, "next"), at("decide", "otherwise")];
const paying = (link: Spot) => edited(expense(), { type: "insert", link, clip: newStep("wait") });
const joinAbove = (flow: Flow, name: string) =>
  drawFlow(flow).wires.find((wire) => wire.id === `join ${name}`)?.links ?? [];
const targets = (flow: Flow) =>
  [FLOW_START, APPROVE, OTHERWISE, at("wait", "next")].map((link) => targetOf(flow, link));

it.each([APPROVE, OTHERWISE, FLOW_START])(
  "leads every route through a step moved from %j to where they join",
  (from) => {
    const flow = paying(from);
    expect(targets(moveStep(flow, "wait", joinAbove(flow, "finish")))).toEqual(["decide", "wait", "wait", "finish"]);
  },
);

it("moves a step from below a join back onto one of its routes", () => {
  const joined = moveStep(paying(APPROVE), "wait", joinAbove(paying(APPROVE), "finish"));
  expect(whyNotMove(joined, "wait", joinAbove(joined, "wait"))).toBe("“Wait” is already here.");
  expect(targets(moveStep(joined, "wait", [APPROVE]))).toEqual(["decide", "wait", "finish", "finish"]);
});

it("says why a step cannot go somewhere", () => {
  const flow = edited(paying(APPROVE), { type: "insert", link: FLOW_START, clip: newStep("loop") });
  expect(whyNotMove(flow, "wait", [APPROVE])).toBe("“Wait” is already here.");
  expect(whyNotMove(flow, "wait", [at("wait", "next")])).toBe("“Wait” is already here.");
  expect(whyNotMove(flow, "repeat", [at("repeat", "start")])).toMatch("cannot go inside itself");
  expect(whyNotMove(flow, "decide", [at("decide", "cases", 0, "next")])).toMatch("on one of its own routes");
  expect(whyNotMove(flow, "decide", joinAbove(flow, "finish"))).toMatch("round in a circle");
});

it("does not take a link back to a step for a second way in", () => {
  const flow = flowOf([
    { name: "a", kind: "wait", forMs: 1, next: "b" },
    { name: "b", kind: "wait", forMs: 1, next: "a" },
  ]);
  expect(whyNotMove(flow, "a", [FLOW_START])).toMatch("already here");
});

it("either moves a step or says why not, at every + of the examples", () => {
  for (const flow of [paying(APPROVE), ...examples]) {
    const { boxes, wires } = drawFlow(flow);
    for (const { name } of boxes.flatMap((box) => box.step ?? [])) {
      for (const { id, links } of wires) {
        const moved = moveStep(flow, name, links);
        expectWellFormed(moved);
        expect(same(moved, flow), `${name} to ${id}`).toBe(whyNotMove(flow, name, links) !== undefined);
      }
    }
  }
}, 60_000);
