import { expect, it } from "vitest";
import type { Json, JsonObject } from "../api/json";
import { partsRead } from "../flow/partsRead";
import { flowOf, stepOf } from "../flow/tests/flows";
import { freeValue } from "../ui/form/freeValue";
import { resultDraft } from "./resultDraft";

const REPLY = {
  type: "object",
  properties: { status: { type: "integer", examples: [200] }, body: {}, headers: { type: "object" } },
};

function offered(schema: Json | undefined, reader: JsonObject) {
  const flow = flowOf([
    { name: "call", kind: "tool", assignTo: "r", next: "later" },
    { name: "later", ...reader },
  ]);
  return freeValue(resultDraft(schema, partsRead(flow, stepOf(flow, "call"))));
}

const says = (message: string) => ({ kind: "done", message });
const compares = (path: string, value: Json) => ({ kind: "branch", cases: [{ path, operator: "equals", value }] });
const each = { kind: "map", over: "$.r.body.lines", steps: [{ name: "in", ...says("{{$.item.sku}}") }] };

it.each<[JsonObject, JsonObject]>([
  [says("{{$.r.body.payment_id}} {{$.r.body.to.name}} {{$.r.body}}"), { body: { payment_id: "", to: { name: "" } } }],
  [says("{{$.r.headers.location}}"), { headers: { location: "" } }],
  [says("{{$.r.body.1}} {{$.r.body.length}} {{$.r.body.999999}}"), { body: ["", ""] }],
  [says("{{$.other.id}} {{$.r.status.code}} {{$.r.typo}}"), {}],
  [compares("$.r.body.total", 5), { body: { total: 0 } }],
  [compares("$.r.body.paid", false), { body: { paid: true } }],
  [each, { body: { lines: [{ sku: "" }] } }],
])("before %j a reply is offered with %j", (reader, parts) => {
  expect(offered(REPLY, reader)).toEqual({ status: 200, body: "", headers: {}, ...parts });
});

it("offers the parts of what no schema describes, such as a signal's details", () => {
  expect(offered(undefined, says("{{$.r.ref}}"))).toEqual({ ref: "" });
  expect(offered(undefined, says("Done"))).toBeNull();
});
