import { expect, it } from "vitest";
import type { Json } from "../../api/json";
import { lineTable } from "../lineTable";
import type { Field, Flow } from "../model";
import { renameRefusal } from "../renaming";
import { at, edited, flowOf, stepOf } from "./flows";

const kind: Field = { name: "kind", type: "choice", options: ["Goods", "Travel"] };
const price: Field = { name: "price", type: "number", showIf: { path: "$.kind", operator: "equals", value: "Goods" } };
const fields: Json[] = [
  { name: "price", type: "number", max: "{{$.price}}" },
  { name: "why", type: "text", showIf: { path: "$.choice", operator: "equals", value: "No" } },
  { name: "more", type: "number", min: "{{$.price}}", max: "{{$.total}}" },
];
const before: Flow = {
  ...flowOf([{ name: "ask", kind: "checkpoint", options: ["Yes", "No"], fields }]),
  input: [kind, price, ...lineTable("lines", "total", "EUR")],
};
const renamed = (to: string, ...spot: Parameters<typeof at>) =>
  edited(before, { type: "rename", spot: at(...spot), to });
const column = (index: number) => [null, "input", 2, "items", "fields", index, "name"] as const;
const columnsOf = (flow: Flow) => flow.input?.[2]?.items?.fields;

it("a calculation follows its column and its list", () => {
  expect(columnsOf(renamed("each", ...column(2)))?.[3]?.calculate?.input).toMatchObject({ second: "{{$.each}}" });
  expect(renamed("net", ...column(3)).input?.[3]?.calculate?.input).toEqual({ list: "{{$.lines}}", column: "net" });
  expect(renamed("rows", null, "input", 2, "name").input?.[3]?.calculate?.input).toMatchObject({ list: "{{$.rows}}" });
});

it("a rule follows the field that it reads, and not a namesake", () => {
  const outer = renamed("cost", null, "input", 1, "name");
  expect(columnsOf(outer)).toBe(columnsOf(before));
  expect(stepOf(outer, "ask").fields).toMatchObject([{ max: "{{$.cost}}" }, {}, { min: "{{$.price}}" }]);
  const inner = renamed("granted", "ask", "fields", 0, "name");
  expect(stepOf(inner, "ask").fields).toMatchObject([{ max: "{{$.price}}" }, {}, { min: "{{$.granted}}" }]);
});

it("a condition follows a choice, and a card's answer", () => {
  expect(renamed("Things", null, "input", 0, "options", 0).input?.[1]?.showIf?.value).toBe("Things");
  expect(stepOf(renamed("Reject", "ask", "options", 1), "ask").fields?.[1]?.showIf?.value).toBe("Reject");
});

it("a field cannot take the name of a value that a rule beside it reads", () => {
  expect(renameRefusal(before, at("ask", "fields", 1, "name"), "total")).toMatch(/reads another value/);
  expect(renameRefusal(before, at("ask", "fields", 1, "name"), "kind")).toBeUndefined();
});

it("a look-up follows the field that names its row", () => {
  const left: Field = { name: "left", type: "number", lookUp: { table: "budgets", key: "{{$.kind}}", column: "kind" } };
  const after = edited(
    { ...before, input: [kind, left] },
    { type: "rename", spot: at(null, "input", 0, "name"), to: "team" },
  );
  expect(after.input?.[1]?.lookUp).toEqual({ table: "budgets", key: "{{$.team}}", column: "kind" });
});
