import { expect, it } from "vitest";
import type { Json } from "../../api/json";
import type { Spot } from "../model";
import { parsePath } from "../paths";
import { slotsOf } from "../templates";
import { at, edited, expense, flowOf, stepOf } from "./flows";

const tool = (name: string, input: Json = {}) => ({ name, kind: "tool", tool: "data.set", assignTo: name, input });
const say = (name: string, message: string) => ({ name, kind: "done", message });
const renaming = (spot: Spot, to: string) => ({ type: "rename" as const, spot, to });

it.each([
  ["$.order.lines.0.price", ["order", "lines", "0", "price"]],
  [" order.unit price ", ["order", "unit price"]],
  ['$.row["No."][2]', ["row", "No.", "2"]],
  ['["a}}b"].Größe', ["a}}b", "Größe"]],
  ["$", []],
  ["", undefined],
  ["$.a + 1", undefined],
  ["$..a", undefined],
])("reads the path %j", (text, keys) => {
  expect(parsePath(text)?.keys).toEqual(keys);
});

it("finds the slots of a template as the server does", () => {
  expect(slotsOf('{{{$.a}}} {{ b }} {{1 + 1}} {{$["}}"]}} {{open').map((slot) => slot.path)).toEqual([
    "$.a",
    "b",
    '$["}}"]',
  ]);
});

it("changes only a value's own references", () => {
  const text = (key: string) =>
    `{{$.${key}}} {{$.${key}.a}} {{ $.check2 }} {{$.check2.check}} {{$run.check}} check $.check`;
  const before = flowOf([
    tool("check"),
    tool("check2", { check: '{{ $["check"] }}' }),
    say("end", text("check").replace("$.check.a", "check.a")),
  ]);
  const flow = edited(before, renaming(at("check", "assignTo"), "first look"));
  expect(stepOf(flow, "end").message).toBe(text("first look"));
  expect(stepOf(flow, "check2")).toMatchObject({ assignTo: "check2", input: { check: "{{$.first look}}" } });
});

it("puts a field's new name in brackets where it needs them", () => {
  const flow = edited(
    { ...expense(), title: "{{amount}}", uniqueBy: ["$.amount"] },
    renaming(at(null, "input", 0, "name"), "Amount (EUR)"),
  );
  const path = '$["Amount (EUR)"]';
  expect(flow).toMatchObject({ input: [{ name: "Amount (EUR)" }], title: `{{${path}}}`, uniqueBy: [path] });
  expect([stepOf(flow, "decide").cases?.[0]?.path, stepOf(flow, "ask").question]).toEqual([path, `Pay {{${path}}}?`]);
});

const lines = {
  name: "lines",
  type: "list",
  items: { type: "object", fields: [{ name: "kind", type: "choice", options: ["a", "b"] }] },
};
const isA = (path: string) => ({ path, operator: "equals", value: "a" });
const batch = () =>
  flowOf(
    [
      {
        name: "each",
        kind: "map",
        over: "$.lines",
        as: "line",
        assignTo: "all",
        start: "note",
        steps: [
          { ...tool("note", "{{$.line.kind}} {{$.kind}}"), skipIf: { all: [isA("$.line.kind"), isA("$.kind")] } },
        ],
      },
      say("end", "{{$.lines.0.kind}} {{$.all.1.item.kind}} {{$.all.0.output.note}} {{$.line.kind}}"),
    ],
    { input: [lines, { name: "kind", type: "text" }] },
  );
const KIND = ["input", 0, "items", "fields", 0] as const;

it("follows a nested field through a for-each and its results", () => {
  const flow = edited(batch(), renaming(at(null, ...KIND, "name"), "sort"));
  expect(stepOf(flow, "note").input).toBe("{{$.line.sort}} {{$.kind}}");
  expect(stepOf(flow, "end").message).toBe(
    "{{$.lines.0.sort}} {{$.all.1.item.sort}} {{$.all.0.output.note}} {{$.line.kind}}",
  );
});

it("renames an item only inside its for-each, and a result also where it is gathered", () => {
  const flow = edited(batch(), renaming(at("each", "as"), "row"), renaming(at("note", "assignTo"), "remark"));
  expect(stepOf(flow, "note").input).toBe("{{$.row.kind}} {{$.kind}}");
  expect(stepOf(flow, "end").message).toBe(
    "{{$.lines.0.kind}} {{$.all.1.item.kind}} {{$.all.0.output.remark}} {{$.line.kind}}",
  );
});

it("renames a choice in the comparisons of its own field", () => {
  const flow = edited(batch(), renaming(at(null, ...KIND, "options", 0), "z"));
  expect(stepOf(flow, "note").skipIf).toMatchObject({ all: [{ value: "z" }, { value: "a" }] });
});

it("follows a value that “Set values” names", () => {
  const flow = edited(flowOf([tool("v", { a: 1, b: 2 }), say("end", "{{$.v.a}}")]), {
    type: "rename-entry",
    spot: at("v", "input"),
    from: "a",
    to: "c",
  });
  expect([Object.keys(stepOf(flow, "v").input as object), stepOf(flow, "end").message]).toEqual([
    ["c", "b"],
    "{{$.v.c}}",
  ]);
});

it("renames a step in every link, and refuses a name that is taken", () => {
  const flow = edited(expense(), renaming(at("finish", "name"), "paid"));
  expect([stepOf(flow, "decide").otherwise, stepOf(flow, "ask-answer").cases?.[0]?.next]).toEqual(["paid", "paid"]);
  expect(edited(flow, renaming(at("ask", "name"), "paid"), renaming(at("ask", "assignTo"), "amount"))).toBe(flow);
});
