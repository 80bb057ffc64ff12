import { expect, it } from "vitest";
import { newStep } from "../blank";
import type { Edit } from "../edits";
import { FLOW_START } from "../links";
import { merge } from "../merge";
import { findStep } from "../places";
import { exitsOf } from "../summaries";
import { at, edited, expense, set, stepOf } from "./flows";

const merged = (mine: Edit[], theirs: Edit[], takeTheirs?: string[]) =>
  merge(expense(), edited(expense(), ...mine), edited(expense(), ...theirs), takeTheirs);
const over = (values: Record<string, unknown>) => set(at("decide", "cases", 0), values);

it("keeps both changes to one step when they are to different settings", () => {
  const { flow, collisions } = merged(
    [set(at("ask"), { label: "Manager" })],
    [set(at("ask"), { question: "Well?" }), over({ value: 1000 })],
  );
  expect(collisions).toEqual([]);
  expect(stepOf(flow, "ask")).toMatchObject({ label: "Manager", question: "Well?" });
  expect(stepOf(flow, "decide").cases?.[0]?.value).toBe(1000);
});

it("never makes one condition from halves of two", () => {
  const edits = [[over({ value: 1000 })], [over({ operator: "less-than" })]] as [Edit[], Edit[]];
  const { flow, collisions } = merged(...edits);
  expect(stepOf(flow, "decide").cases?.[0]).toMatchObject({ operator: "greater-than", value: 1000 });
  const other = merged(
    ...edits,
    collisions.map(({ id }) => id),
  ).flow;
  expect(stepOf(other, "decide").cases?.[0]).toMatchObject({ operator: "less-than", value: 500 });
});

it("puts two new steps on one link in a row, each with its own answer", () => {
  const ask = (question: string): Edit => ({
    type: "insert",
    link: FLOW_START,
    clip: newStep("checkpoint", { question }),
  });
  const { flow, collisions } = merged([ask("Mine?")], [ask("Theirs?")]);
  const after = (name = "") => exitsOf(flow, stepOf(flow, name))[0]?.target;
  const [first, second] = [stepOf(flow, flow.start ?? ""), stepOf(flow, after(flow.start) ?? "")];
  expect([collisions, first.question, second.question, after(second.name)]).toEqual([[], "Theirs?", "Mine?", "decide"]);
  expect(first.assignTo).not.toBe(second.assignTo);
});

it("follows a colleague's renaming in what was added meanwhile", () => {
  const { flow } = merged(
    [set(at("finish"), { message: "Paid {{$.amount}}" })],
    [{ type: "rename", spot: at(null, "input", 0, "name"), to: "total" }],
  );
  expect([flow.input?.map((field) => field.name), stepOf(flow, "finish").message]).toEqual([
    ["total"],
    "Paid {{$.total}}",
  ]);
});

it("asks about a step that one changed and the other deleted, and can keep it whole", () => {
  const edits = [[set(at("ask"), { label: "Manager" })], [{ type: "remove", steps: ["ask"] }]] as [Edit[], Edit[]];
  const { flow, collisions } = merged(...edits);
  expect(collisions).toMatchObject([{ spot: at("ask"), theirs: undefined }]);
  expect(flow).toEqual(edited(expense(), ...edits[0]));
  expect(findStep(merged(...edits, [collisions[0]?.id ?? ""]).flow, "ask")).toBeUndefined();
});

it("leads a new step past one that was deleted", () => {
  const { flow } = merged(
    [{ type: "insert", link: at("decide", "cases", 0, "next"), clip: newStep("wait") }],
    [{ type: "remove", steps: ["ask"] }],
  );
  expect([stepOf(flow, "decide").cases?.[0]?.next, stepOf(flow, "wait").next]).toEqual(["wait", "finish"]);
});
