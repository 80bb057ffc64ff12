import { describe, expect, it } from "vitest";
import type { Flow, Spot } from "../model";
import { read } from "../places";
import { at, edited, flowOf, labelled, set } from "./flows";

const { flow } = labelled;
const renamed = (from: Flow, spot: Spot, to: string) => edited(from, { type: "rename", spot, to });
const AMOUNT = at(null, "input", 0, "items", "fields", 0, "name");
const FILTER = at("do", "input", "where", 0);

describe("the columns of list tools", () => {
  it.each([
    ["net", "item.net", "net"],
    ["Net (EUR)", 'item["Net (EUR)"]', "Net (EUR)"],
    ["a.b", 'item["a.b"]', '["a.b"]'],
  ])("follow a field that becomes %s, through a for-each and a filter", (name, nested, plain) => {
    const columns = (changed: Flow) =>
      [at("do2", "input", "column"), at("do3", "input", "sum")].map((spot) => read(changed, spot));
    const changed = renamed(flow, AMOUNT, name);
    expect(columns(changed)).toEqual([nested, plain]);
    expect(columns(renamed(changed, AMOUNT, "amt"))).toEqual(["item.amt", "amt"]);
  });

  it("follow an answer, and the name that it is kept under", () => {
    const changed = renamed(renamed(flow, at("ask", "options", 0), "Pay"), at("ask", "assignTo"), "verdict");
    expect(read(changed, FILTER)).toEqual({ column: "output.verdict", operator: "equals", value: "Pay" });
  });

  it("follow an answer into the form that its question gains", () => {
    const changed = edited(flow, set(at("ask"), { fields: [{ name: "why", type: "text" }] }));
    expect(read(changed, FILTER)).toMatchObject({ column: "output.answer.choice", value: "Approve" });
  });

  it("stay as they are when their list is renamed", () => {
    const changed = renamed(renamed(flow, at("each", "assignTo"), "all"), at("do", "assignTo"), "kept");
    expect(read(changed, at("do2", "input"))).toEqual({ list: "{{$.kept}}", column: "item.amt" });
    expect(read(changed, at("do", "input"))).toMatchObject({ list: "{{$.all}}", where: [{ column: "output.answer" }] });
  });

  it("are followed into what reads a filtered or grouped list", () => {
    const reading = edited(flow, set(at("finish"), { message: "{{$.result.0.item.amt}} {{$.result3.0.items.0.amt}}" }));
    expect(read(renamed(reading, AMOUNT, "net"), at("finish", "message"))).toBe(
      "{{$.result.0.item.net}} {{$.result3.0.items.0.net}}",
    );
  });
});

it("a decision table follows a choice, and a written spreadsheet a field", () => {
  const when = [{ subject: "{{$.rows.0.kind}}", value: "meals" }];
  const before = flowOf(
    [
      { name: "rules", kind: "tool", tool: "decision.table", input: { rules: [{ when, result: "meals" }] } },
      { name: "sheet", kind: "tool", tool: "table.write", input: { rows: "{{$.rows}}", columns: ["kind", "Notes"] } },
    ],
    { input: [{ name: "rows", items: { fields: [{ name: "kind", options: ["meals"] }] } }] },
  );
  const field = ["input", 0, "items", "fields", 0];
  const after = renamed(renamed(before, at(null, ...field, "options", 0), "food"), at(null, ...field, "name"), "sort");
  expect(read(after, at("rules", "input", "rules"))).toEqual([
    { when: [{ subject: "{{$.rows.0.sort}}", value: "food" }], result: "meals" },
  ]);
  expect(read(after, at("sheet", "input", "columns"))).toEqual(["sort", "Notes"]);
});

it("a field is followed into the pairs of two matched lists, on its own side only", () => {
  const input = { list: "{{$.billed}}", column: "sku", other: "{{$.ordered}}", otherColumn: "sku" };
  const message = "{{$.matched.pairs.0.item.sku}} {{$.matched.pairs.0.other.sku}} {{$.matched.onlyInOther.0.sku}}";
  const before = flowOf(
    [
      { name: "match", kind: "tool", tool: "list.match", input, assignTo: "matched" },
      { name: "end", kind: "done", message },
    ],
    { input: ["billed", "ordered"].map((name) => ({ name, items: { fields: [{ name: "sku" }] } })) },
  );
  const after = renamed(before, at(null, "input", 1, "items", "fields", 0, "name"), "code");
  expect(read(after, at("match", "input"))).toEqual({ ...input, otherColumn: "code" });
  expect(read(after, at("end", "message"))).toBe(
    "{{$.matched.pairs.0.item.sku}} {{$.matched.pairs.0.other.code}} {{$.matched.onlyInOther.0.code}}",
  );
});
