import fc from "fast-check";
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { type JsonObject, parseJson, stringifyJson } from "../../api/json";
import { applyEdit } from "../edits";
import { drawFlow } from "../layout/drawing";
import { merge } from "../merge/merge";
import { type Flow, KIND_TITLES, type Key } from "../model";
import { everyStep } from "../places";
import { openFlow, writeFlow } from "../reading";
import { summaryOf } from "../summaries";
import { getIn, isList, isTree, setIn } from "../tree";
import { cases, examples } from "./flows";

const hasBadShape = (one: JsonObject) => /"(invalid|duplicate-name)"/.test(stringifyJson(one.expect));

it("saves every valid flow of the shared cases exactly as it opened it", () => {
  const definitions = cases
    .filter((one) => !hasBadShape(one))
    .flatMap((one) => [one.flow, ...Object.values((one.flows ?? {}) as JsonObject)]);
  expect(definitions.length).toBeGreaterThan(240);
  for (const definition of definitions) {
    const { flow, repairs } = openFlow(definition);
    expect([stringifyJson(writeFlow(flow)), repairs]).toEqual([stringifyJson(definition), []]);
  }
});

it("keeps whole-number keys in their places, through opening, editing and merging", () => {
  const textWith = (input: string, field = "n") =>
    `{"input":[{"name":"${field}"}],"steps":[{"name":"a","kind":"tool","input":{${input}}}],"start":"a"}`;
  const saved = (flow: Flow) => stringifyJson(writeFlow(flow));
  const text = textWith('"z":1,"2025":"{{$.n}}","2024":3');
  const { flow } = openFlow(parseJson(text));
  const spot = { step: "a", keys: ["input"] };
  const added = applyEdit(flow, { type: "set", spot, values: { 1: 4 } });
  const changed = applyEdit(flow, { type: "set", spot, values: { z: 2 } });

  expect(saved(flow)).toBe(text);
  expect(saved(merge(flow, added, changed).flow)).toBe(textWith('"z":2,"2025":"{{$.n}}","2024":3,"1":4'));
  expect(saved(applyEdit(flow, { type: "rename-entry", spot, from: "2024", to: "9" }))).toBe(text.replace("2024", "9"));
  expect(saved(applyEdit(flow, { type: "rename", spot: { step: null, keys: ["input", 0, "name"] }, to: "m" }))).toBe(
    textWith('"z":1,"2025":"{{$.m}}","2024":3', "m"),
  );
});

it("keeps long numbers, nulls and odd keys", () => {
  const text = `{"id":"f","title":null,"steps":[{"name":"a","kind":"tool","next":null,"input":{"n":9007199254740993,"p":250.10,"__proto__":null}}]}`;
  expect(stringifyJson(writeFlow(openFlow(parseJson(text)).flow))).toBe(text);
});

it("knows every key that the language gives a flow or a step", () => {
  const schema = parseJson(readFileSync(new URL("../../../../docs/flow.schema.json", import.meta.url), "utf8"));
  const nulls = (model: unknown) =>
    Object.fromEntries(Object.keys(getIn(model, ["properties"]) as object).map((key) => [key, null]));
  const steps = Object.keys(KIND_TITLES).map((kind) => {
    const model = getIn(schema, ["$defs", `${kind.charAt(0).toUpperCase()}${kind.slice(1)}Step`]);
    return { ...nulls(model), name: kind, kind };
  });
  expect(openFlow({ ...nulls(schema), steps }).repairs).toEqual([]);
});

it("says what it left out", () => {
  const { flow, repairs } = openFlow({
    steps: [{ name: "a", kind: "branch", cases: 7 }, { name: "a", kind: "script" }, 3],
  });
  expect(flow.steps).toEqual([
    { name: "a", kind: "branch" },
    { name: "a2", kind: "tool" },
  ]);
  expect(repairs).toHaveLength(4);
});

function everyKeyPath(value: unknown): Key[][] {
  const parts: [Key, unknown][] = isList(value) ? [...value.entries()] : isTree(value) ? Object.entries(value) : [];
  return parts.flatMap(([key, part]) => [[key], ...everyKeyPath(part).map((keys) => [key, ...keys])]);
}

it("draws a flow whatever is wrong with its shape", () => {
  expect(examples.length).toBeGreaterThanOrEqual(4);
  const sources = [...examples.map(writeFlow), ...cases.slice(-60).map((one) => one.flow)];
  const damage = fc.array(fc.tuple(fc.nat(), fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined })), {
    maxLength: 4,
  });
  const property = fc.property(fc.constantFrom(...sources), damage, (source, damages) => {
    const broken = damages.reduce<unknown>((value, [pick, junk]) => {
      const paths = everyKeyPath(value);
      return setIn(value, paths[pick % paths.length] ?? [], junk);
    }, source);
    const { flow } = openFlow(broken);
    for (const step of everyStep(flow)) expect(summaryOf(flow, step)).toBeTypeOf("string");
    expect(drawFlow(flow).boxes.every((box) => Number.isFinite(box.x + box.y))).toBe(true);
  });
  fc.assert(property, { seed: 7, numRuns: 600 });
}, 60_000);
