import { describe, expect, it } from "vitest";
import type { JsonObject } from "../../api/json";
import { distinctTitle, valueLabel } from "../labels";
import { drawFlow } from "../layout/drawing";
import { everyStep, ownersOf } from "../places";
import type { Tools } from "../schemas";
import { flowOf, labelled, stepOf } from "./flows";

const outputSchema = {
  properties: { body: { title: "Reply" }, groups: { items: { $ref: "#/$defs/Group" } } },
  $defs: { Group: { properties: { key: { title: "Shared value" }, inner: { $ref: "#/$defs/Group" } } } },
};
const tools: Tools = new Map([["shop/pay", { title: "Pay", outputSchema }]]);

describe("a value that a step sets", () => {
  const flow = flowOf([
    { name: "ask", label: "Approval", kind: "checkpoint", assignTo: "answer", detailsTo: "details", next: "pay" },
    { name: "pay", label: "Pay", kind: "tool", tool: "shop/pay", assignTo: "result", next: "if" },
    { name: "if", kind: "branch", cases: [{ path: "$.result.body.paid", operator: "equals", value: true }] },
  ]);

  it.each([
    ["$.result", "Pay"],
    ["$.result.body.payment_id", "Pay › Reply › Payment id"],
    ["$.result.groups.0.key", "Pay › Groups › Item 1 › Shared value"],
    ["$.answer", "Answer to Approval"],
    ["$.details.by", "Details of Approval › Answered by"],
  ])("at %s goes by %s", (path, label) => {
    expect(valueLabel(flow, path, [], tools)).toBe(label);
  });

  it("has that name on the diagram too, once the tools have loaded", () => {
    drawFlow(flow);
    expect(drawFlow(flow, tools).wires.map((wire) => wire.label)).toContain("Pay › Reply › Paid is Yes");
  });
});

it("tells steps of one title apart by the step that leads to each", () => {
  const approval = (name: string, next: string): JsonObject[] => [
    { name, kind: "checkpoint", options: ["Yes", "No"], assignTo: name, next: `${name} exits` },
    {
      name: `${name} exits`,
      kind: "branch",
      cases: [{ path: `$.${name}`, operator: "equals", value: "Yes", next }],
      otherwise: `${name} end`,
    },
    { name: `${name} end`, kind: "done", outcome: "rejected" },
  ];
  const paid = { name: "paid", kind: "done", outcome: "paid" };
  const flow = flowOf([...approval("manager", "finance"), ...approval("finance", "paid"), paid]);
  const endings = everyStep(flow).filter((step) => step.kind === "done");
  expect(endings.map((step) => distinctTitle(flow, step))).toEqual([
    "Rejected (after Manager)",
    "Rejected (after Finance)",
    "Paid",
  ]);
});

describe("the labels that the server's messages use too", () => {
  const { flow } = labelled;
  const group = { properties: { key: { title: "Shared value" }, items: { title: "Items" } } };
  const known: Tools = new Map([["list.group", { title: "Group a list", outputSchema: { items: group } }]]);

  it.each(labelled.values)("in %s, %s goes by %s", (step, path, label) => {
    expect(valueLabel(flow, path, ownersOf(flow, step), known)).toBe(label);
  });

  it.each(Object.entries(labelled.steps))("the step %s goes by %s", (name, title) => {
    expect(distinctTitle(flow, stepOf(flow, name))).toBe(title);
  });
});
