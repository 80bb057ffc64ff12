// Flows for the tests, and what makes one well-formed.
import { readFileSync, readdirSync } from "node:fs";
import { expect } from "vitest";
import { type Json, type JsonObject, parseJson } from "../../api/json";
import { blankFlow, newStep } from "../blank";
import { type Edit, applyEdit } from "../edits";
import { FLOW_START, bodyOfLink, everyLink, startLinksOf, targetOf } from "../links";
import type { Body, Flow, Key, Spot, Step } from "../model";
import { bodiesOf, everyStep, findStep, placesOf } from "../places";
import { readFlow } from "../reading";

const CASES = new URL("../../../../tests/cases/", import.meta.url);
const EXAMPLES = new URL("../../../../flowstudio/flows/examples/", import.meta.url);
const filesIn = (folder: URL, ending: string) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => readFileSync(new URL(name, folder), "utf8"));

export const cases = filesIn(CASES, ".jsonl").flatMap((text) =>
  text
    .trim()
    .split("\n")
    .map((line) => parseJson(line) as JsonObject)
    .filter((parsed) => "flow" in parsed),
);

export const examples = filesIn(EXAMPLES, ".json")
  .map((text) => readFlow((parseJson(text) as JsonObject).definition))
  .filter((flow) => flow.steps);

export const at = (step: string | null, ...keys: Key[]): Spot => ({ step, keys });
export const edited = (flow: Flow, ...edits: Edit[]): Flow => edits.reduce(applyEdit, flow);
export const set = (spot: Spot, values: Record<string, unknown>): Edit => ({ type: "set", spot, values });
export const blank = () => readFlow(blankFlow("f", "F"));
export const stepOf = (flow: Flow, name: string) => findStep(flow, name) as Step;
export const flowOf = (steps: Json[], rest: JsonObject = {}): Flow =>
  readFlow({ id: "f", name: "F", start: (steps[0] as JsonObject).name, steps, ...rest });

/** Over 500 asks a person. */
export const expense = (): Flow =>
  edited(
    blank(),
    set(at(null), { input: [{ name: "amount", type: "number", label: "Amount" }] }),
    { type: "insert", link: FLOW_START, clip: newStep("branch") },
    set(at("decide", "cases", 0), { path: "$.amount", operator: "greater-than", value: 500 }),
    {
      type: "insert",
      link: at("decide", "cases", 0, "next"),
      clip: newStep("checkpoint", { question: "Pay {{$.amount}}?" }),
    },
  );

const countSteps = (body: Body): number =>
  (body.steps ?? []).reduce(
    (sum, step) => bodiesOf(step).reduce((all, inner) => all + countSteps(inner.body), sum + 1),
    0,
  );

export function expectWellFormed(flow: Flow) {
  expect(countSteps(flow), "names are unique").toBe(placesOf(flow).size);
  const required = everyStep(flow).flatMap((step) => [
    ...startLinksOf(step),
    ...(step.cases ?? []).map((_, index) => at(step.name, "cases", index, "next")),
  ]);
  const astray = [...everyLink(flow), ...required].filter(
    (link) =>
      placesOf(flow)
        .get(targetOf(flow, link) ?? "")
        ?.bodyAt.join() !== bodyOfLink(flow, link)?.join(),
  );
  expect(astray, "links lead to a step of their own body").toEqual([]);
}

/** Labels on which the editor and the server must agree. Its flow totals the approved lines of a for-each. */
export const labelled = parseJson(readFileSync(new URL("../language/labels.json", CASES), "utf8")) as unknown as {
  flow: Flow;
  steps: Record<string, string>;
  values: [step: string, path: string, label: string][];
};
