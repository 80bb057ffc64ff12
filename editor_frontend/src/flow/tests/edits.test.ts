import { describe, expect, it } from "vitest";
import { newStep } from "../blank";
import { type Clip, copySteps } from "../clips";
import { asComparison, asCondition } from "../conditions";
import { record, redo, startHistory, undo } from "../history";
import { stepTitle } from "../labels";
import { FLOW_START } from "../links";
import type { Flow } from "../model";
import { everyStep, findStep, ownersOf } from "../places";
import { routerOf } from "../questions";
import { limitIsAutomatic, withProposedLimit } from "../stepLimit";
import { exitsOf } from "../summaries";
import { at, blank, edited, expense, flowOf, set, stepOf } from "./flows";

const exits = (flow: Flow, name: string) =>
  exitsOf(flow, stepOf(flow, name)).map(({ label, target }) => [label, stepTitle(stepOf(flow, target ?? ""))]);
const row = (...names: string[]) =>
  flowOf(names.map((name, index) => ({ name, kind: "wait", forMs: 1, next: names[index + 1] ?? null })));

function route(flow: Flow): string[] {
  const names = [];
  for (let step = findStep(flow, flow.start); step; step = findStep(flow, step.next)) names.push(step.name);
  return names;
}

describe("a question", () => {
  it("carries on when approved, and ends as rejected when not", () => {
    expect(exits(expense(), "ask")).toEqual([
      ["Approve", "Finish"],
      ["Reject", "Rejected"],
    ]);
    expect(stepOf(expense(), "rejected").outcome).toBe("rejected");
  });

  it("gives a new answer an ending of its own, and drops it with the answer", () => {
    const three = edited(expense(), set(at("ask"), { options: ["Approve", "Reject", "Later"] }));
    expect(exits(three, "ask")[2]).toEqual(["Later", "Later"]);
    expect(edited(three, set(at("ask"), { options: ["Approve", "Reject"] }))).toEqual(expense());
  });

  it("names a new answer's ending as the answer is named", () => {
    const added = edited(expense(), set(at("ask"), { options: ["Approve", "Reject", "Answer 3"] }));
    expect(exits(edited(added, { type: "rename", spot: at("ask", "options", 2), to: "Later" }), "ask")[2]).toEqual([
      "Later",
      "Later",
    ]);
  });

  it("keeps each exit when an answer is renamed, or becomes yes and no", () => {
    const renamed = edited(expense(), { type: "rename", spot: at("ask", "options", 1), to: "Decline" });
    expect(exits(renamed, "ask")).toEqual([
      ["Approve", "Finish"],
      ["Decline", "Rejected"],
    ]);
    expect(exits(edited(renamed, set(at("ask"), { options: undefined, form: "yes-no" })), "ask")).toEqual([
      ["Yes", "Finish"],
      ["No", "Rejected"],
    ]);
  });

  it("has an exit for no answer in time, unless an answer is assumed", () => {
    const timed = edited(expense(), set(at("ask"), { timeoutMs: 1000 }));
    expect(exits(timed, "ask")[2]).toEqual(["No answer, or nobody to ask", "Not answered"]);
    expect(exits(edited(timed, set(at("ask"), { default: "Reject" })), "ask")).toHaveLength(2);
  });

  it("does not carry on when the reviewer declines to choose", () => {
    expect(exits(edited(expense(), set(at("ask"), { enough: "Not mine" })), "ask")[2]).toEqual([
      "Not mine",
      "Not decided",
    ]);
  });

  it("looks under “choice” once it has a form, wherever its answer is read", () => {
    const read = edited(expense(), set(at("finish"), { message: "{{$.answer}}", requires: ["$.answer"] }));
    const flow = edited(read, set(at("ask"), { fields: [{ name: "why", type: "text" }] }));
    expect(routerOf(flow, stepOf(flow, "ask"))?.cases?.map((one) => one.path)).toEqual([
      "$.answer.choice",
      "$.answer.choice",
    ]);
    expect(stepOf(flow, "finish").message).toBe("{{$.answer.choice}}");
    expect(edited(flow, set(at("ask"), { fields: undefined }))).toEqual(read);
  });

  it("loses its exits when it asks for text, and gets them back with choices", () => {
    const text = edited(expense(), set(at("ask"), { options: undefined }));
    expect(everyStep(text).map((step) => step.name)).toEqual(["decide", "ask", "finish"]);
    expect(exits(edited(text, set(at("ask"), { options: ["Approve", "Reject"] })), "ask")).toEqual(
      exits(expense(), "ask"),
    );
  });

  it("is not drawn with a branch that another step also leads to", () => {
    const shared = edited(expense(), set(at("decide"), { otherwise: "ask-answer" }));
    expect(routerOf(shared, stepOf(shared, "ask"))).toBeUndefined();
  });
});

describe("the structure", () => {
  it("heals the link over a deleted step", () => {
    expect(route(edited(row("a", "b", "c"), { type: "remove", steps: ["a", "b"] }))).toEqual(["c"]);
    const flow = edited(expense(), { type: "remove", steps: ["ask"] });
    expect(everyStep(flow).map((step) => step.name)).toEqual(["decide", "finish"]);
  });

  it("does not let a refusal carry on when its ending is deleted", () => {
    const flow = edited(expense(), { type: "remove", steps: ["rejected"] });
    const [approve, reject] = exitsOf(flow, stepOf(flow, "ask"));
    expect(reject?.target).not.toBe(approve?.target);
    expect(stepOf(flow, reject?.target ?? "").kind).toBe("done");
  });

  it("leads every route through a step added where they meet", () => {
    const flow = edited(expense(), {
      type: "insert",
      link: at("decide", "otherwise"),
      also: [at("ask-answer", "cases", 0, "next")],
      clip: newStep("wait"),
    });
    expect([exits(flow, "decide")[1], exits(flow, "ask")[0], ...exits(flow, "wait")]).toEqual([
      ["Otherwise", "Wait"],
      ["Approve", "Wait"],
      ["", "Finish"],
    ]);
  });

  it("moves a step along, into a body and out again", () => {
    expect(route(edited(row("a", "b", "c"), { type: "move", step: "a", links: [at("c", "next")] }))).toEqual([
      "b",
      "c",
      "a",
    ]);
    const looped = edited(expense(), { type: "insert", link: FLOW_START, clip: newStep("loop") });
    const within = edited(looped, { type: "move", step: "ask", links: [at("repeat", "start")] });
    expect(["ask", "rejected"].map((name) => ownersOf(within, name).length)).toEqual([1, 1]);
    expect(edited(within, { type: "move", step: "ask", links: [at("decide", "cases", 0, "next")] })).toEqual(looped);
  });

  it("redraws a link backwards, but not into another body", () => {
    const flow = edited(row("a", "b"), { type: "insert", link: at("a", "next"), clip: newStep("loop") });
    expect(stepOf(edited(flow, { type: "link", link: at("b", "next"), target: "a" }), "b").next).toBe("a");
    expect(edited(flow, { type: "link", link: at("b", "next"), target: "round-done" })).toBe(flow);
  });

  it("pastes copies that read their own values", () => {
    const flow = edited(expense(), {
      type: "insert",
      link: FLOW_START,
      clip: copySteps(expense(), ["decide", "ask"]) as Clip,
    });
    expect(exits(flow, "decide2").map(([, target]) => target)).toEqual(["Ask a person 2", "Decide"]);
    expect(stepOf(flow, "ask2")).toMatchObject({ assignTo: "answer2", question: "Pay {{$.amount}}?" });
    expect(exits(flow, "ask2")).toEqual([
      ["Approve", "Decide"],
      ["Reject", "Rejected"],
    ]);
  });

  it("pastes steps that were apart in a row", () => {
    const flow = row("a", "b", "c");
    expect(
      route(edited(flow, { type: "insert", link: at("c", "next"), clip: copySteps(flow, ["c", "a"]) as Clip })),
    ).toEqual(["a", "b", "c", "a2", "c2"]);
  });

  it("does not give a new result the name of a deleted one that is still read", () => {
    const flow = edited(
      expense(),
      set(at("finish"), { message: "{{$.answer}}" }),
      { type: "remove", steps: ["ask"] },
      { type: "insert", link: FLOW_START, clip: newStep("checkpoint") },
    );
    expect(stepOf(flow, "ask").assignTo).toBe("answer2");
  });
});

it("undoes the letters typed into one field together", () => {
  const typed = ["P", "Pa", "Pay"].reduce(
    (history, label) => record(history, [set(at("ask"), { label })], "label"),
    startHistory(expense()),
  );
  expect(undo(typed).flow).toEqual(expense());
  expect(stepOf(redo(undo(typed)).flow, "ask").label).toBe("Pay");
});

it("stores “at least” as either of two comparisons, and reads it back", () => {
  const stored = asCondition({ path: "$.a", verb: "at-least", value: 0.5 });
  expect(stored).toEqual({
    any: ["greater-than", "equals"].map((operator) => ({ path: "$.a", operator, value: 0.5 })),
  });
  expect(asComparison(stored)).toMatchObject({ verb: "at-least", value: 0.5 });
  expect(
    asComparison({
      any: [
        { path: "$.a", operator: "greater-than", value: 1 },
        { path: "$.a", operator: "equals", value: 2 },
      ],
    }),
  ).toBeUndefined();
});

it("leaves the step limit alone once its author has set one", () => {
  const proposed = withProposedLimit(blank(), 3001);
  expect([proposed.budget?.maxSteps, limitIsAutomatic(proposed)]).toEqual([3001, true]);
  expect(limitIsAutomatic(edited(proposed, set(at(null, "budget"), { maxSteps: 20 })))).toBe(false);
});
