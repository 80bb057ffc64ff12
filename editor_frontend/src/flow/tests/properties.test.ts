import fc from "fast-check";
import { expect, it } from "vitest";
import { stringifyJson } from "../../api/json";
import { newStep } from "../blank";
import { copySteps } from "../clips";
import type { Edit } from "../edits";
import { type History, record, redo, startHistory, undo } from "../history";
import { type Box, drawFlow } from "../layout/drawing";
import { merge } from "../merge/merge";
import { type Flow, KIND_TITLES, type Kind, type Step } from "../model";
import { everyStep, ownersOf } from "../places";
import { answersOf, routerOf, shownAs } from "../questions";
import { readFlow } from "../reading";
import { at, blank, cases, examples, expectWellFormed, expense, flowOf, set } from "./flows";

const PATIENCE_MS = 120_000;
const KINDS = Object.keys(KIND_TITLES) as Kind[];
const QUESTION_SETTINGS = [
  { options: ["Approve", "Later", "Reject"], form: undefined },
  { options: undefined, form: "yes-no" },
  { options: undefined, form: undefined },
  { timeoutMs: 1000 },
  { timeoutMs: undefined },
  { enough: "Pass" },
  { fields: [] },
];

/** Turns four numbers into something that the editor lets an author do to this flow. */
function editFor(flow: Flow, [what = 0, a = 0, b = 0, c = 0]: number[]): Edit[] {
  const one = <T>(items: T[], pick: number) => items[pick % items.length] as T;
  const steps = everyStep(flow).filter((step) => shownAs(flow, step.name) === step.name);
  const [link = at(null, "start"), ...also] = one(drawFlow(flow).wires, a).links;
  const [step, other] = [one(steps, b), one(steps, c)];
  const clip = copySteps(flow, [step.name, other.name]);
  const insert: Edit[] = [{ type: "insert", link, also, clip: newStep(one(KINDS, b)) }];
  return one<Edit[]>(
    [
      insert,
      insert,
      [{ type: "insert", link, also, clip: newStep("checkpoint") }],
      clip && steps.length < 40 ? [{ type: "insert", link, also, clip }] : [],
      [{ type: "remove", steps: c % 3 ? [step.name] : [step.name, other.name] }],
      [{ type: "move", step: step.name, links: [link, ...also] }],
      [{ type: "link", link, target: c % 4 ? step.name : undefined }],
      [{ type: "rename", spot: at(step.name, "name"), to: one(["x", "finish", "ask", other.name], a) }],
      step.assignTo ? [{ type: "rename", spot: at(step.name, "assignTo"), to: one(["x", "answer", "item"], a) }] : [],
      [{ type: one(["add-case", "add-path", "add-exits"] as const, a), step: step.name }],
      step.kind === "checkpoint" ? [set(at(step.name), one(QUESTION_SETTINGS, a))] : [],
    ],
    what,
  );
}

const starts = fc.constantFrom(blank(), expense(), ...examples, ...cases.slice(0, 6).map((one) => readFlow(one.flow)));
const moves = (most: number) =>
  fc.array(fc.array(fc.nat(), { minLength: 4, maxLength: 4 }), { maxLength: most, size: "max" });
const play = (start: Flow, picks: number[][]) =>
  picks.reduce((history, pick) => record(history, editFor(history.flow, pick)), startHistory(start));
const questions = (flow: Flow) => everyStep(flow).filter((step) => answersOf(step).length > 0);

it(
  "leaves a well-formed flow after any edits, and undo restores each one exactly",
  () => {
    const property = fc.property(starts, moves(20), (start, picks) => {
      let history: History = startHistory(start);
      const seen = [stringifyJson(start)];
      for (const pick of picks) {
        const next = record(history, editFor(history.flow, pick));
        if (next !== history) seen.push(stringifyJson(next.flow));
        expectWellFormed((history = next).flow);
      }
      for (const text of seen.toReversed()) {
        expect(stringifyJson(history.flow)).toBe(text);
        history = undo(history);
      }
      expect(stringifyJson(seen.reduce(redo, history).flow)).toBe(seen.at(-1));
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  },
  PATIENCE_MS,
);

it(
  "keeps an exit for each answer of every question, whatever is edited",
  () => {
    const property = fc.property(moves(20), (picks) => {
      const { flow } = play(expense(), picks);
      for (const step of questions(flow))
        expect(routerOf(flow, step)?.cases?.map((one) => one.value)).toEqual(answersOf(step));
    });
    fc.assert(property, { seed: 2, numRuns: 100 });
  },
  PATIENCE_MS,
);

it(
  "merges any two lines of edits into a well-formed flow",
  () => {
    const property = fc.property(starts, moves(5), moves(5), fc.boolean(), (base, myPicks, theirPicks, yields) => {
      const [mine, theirs] = [play(base, myPicks).flow, play(base, theirPicks).flow];
      const collisions = yields ? merge(base, mine, theirs).collisions : [];
      const choices = Object.fromEntries(collisions.map(({ id }) => [id, "theirs" as const]));
      expectWellFormed(merge(base, mine, theirs, choices).flow);
      expect(merge(base, mine, base)).toEqual({ flow: mine, collisions: [], cutOut: [] });
      expect(merge(base, base, theirs)).toEqual({ flow: theirs, collisions: [], cutOut: [] });
    });
    fc.assert(property, { seed: 3, numRuns: 100 });
  },
  PATIENCE_MS,
);

const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

it(
  "draws every step once, and over no step but the ones that hold it",
  () => {
    const property = fc.property(starts, moves(20), (start, picks) => {
      const { flow } = play(start, picks);
      const boxes = drawFlow(flow).boxes.filter((box): box is Box & { step: Step } => box.step !== null);
      expect(boxes).toHaveLength(everyStep(flow).filter((step) => shownAs(flow, step.name) === step.name).length);
      for (const [index, box] of boxes.entries()) {
        const under = boxes.slice(0, index).filter((other) => overlap(box, other));
        expect(under.map(({ step }) => step)).toEqual(ownersOf(flow, box.step.name));
      }
    });
    fc.assert(property, { seed: 4, numRuns: 100 });
  },
  PATIENCE_MS,
);

it(
  "draws the longest flow that the language allows",
  () => {
    const steps = Array.from({ length: 20_000 }, (_, index) => ({
      name: `s${index}`,
      kind: "wait",
      forMs: 1,
      next: `s${index + 1}`,
    }));
    expect(drawFlow(flowOf(steps)).boxes).toHaveLength(20_001);
  },
  PATIENCE_MS,
);
