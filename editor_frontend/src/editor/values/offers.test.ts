import { expect, it } from "vitest";
import { NO_TOOLS } from "../../flow/schemas";
import { at, flowOf } from "../../flow/tests/flows";
import type { ValueType } from "../checking";
import { namedParts, offersAt } from "./offers";

const group = (fields: Record<string, ValueType>, open?: true): ValueType => ({
  type: "object",
  open,
  fields: Object.entries(fields).map(([name, type]) => ({ name, type, optional: false })),
});

it("offers a typed name only under values that can have a part of that name", () => {
  const flow = flowOf([{ name: "end", kind: "done" }], { input: [] });
  const type = group({ body: { type: "any" }, headers: group({}, true), closed: group({}), text: { type: "text" } });
  const reach = {
    values: [{ path: "$.r", name: "r", label: "r", from: "call", type }],
    steps: { end: { sure: "1", maybe: "0" } },
    after: {},
  };
  const sample = { r: { body: { id: "P-9", customer: { name: "Ann" } }, headers: { server: "nginx" } } };
  const known = { flow, tools: NO_TOOLS, reach, sample };
  expect(namedParts(known, at("end"), offersAt(known, at("end")), "x").map(({ path }) => path)).toEqual([
    "$.r.body.x",
    "$.r.body.customer.x",
    "$.r.headers.x",
  ]);
});
