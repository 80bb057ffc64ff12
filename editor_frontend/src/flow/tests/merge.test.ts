import fc from "fast-check";
import { expect, it } from "vitest";
import { newStep } from "../blank";
import type { Edit } from "../edits";
import { FLOW_START, everyLink } from "../links";
import { type Choices, type Collision, merge } from "../merge/merge";
import { reachableSteps } from "../merge/routes";
import type { Flow, Spot } from "../model";
import { everyStep, findStep } from "../places";
import { answersOf, routerOf, shownAs } from "../questions";
import { exitsOf } from "../summaries";
import { at, edited, expectWellFormed, expense, set, stepOf } from "./flows";

const merged = (mine: Edit[], theirs: Edit[], choices?: Choices) =>
  merge(expense(), edited(expense(), ...mine), edited(expense(), ...theirs), choices);
const takeTheirs = (collisions: Collision[]): Choices => Object.fromEntries(collisions.map(({ id }) => [id, "theirs"]));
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
  const other = merged(...edits, takeTheirs(collisions)).flow;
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
  expect(findStep(merged(...edits, takeTheirs(collisions)).flow, "ask")).toBeUndefined();
});

it("leads a new step past one that was deleted", () => {
  const { flow } = merged(
    [{ type: "insert", link: at("decide", "cases", 0, "next"), clip: newStep("wait") }],
    [{ type: "remove", steps: ["ask"] }],
  );
  expect([stepOf(flow, "decide").cases?.[0]?.next, stepOf(flow, "wait").next]).toEqual(["wait", "finish"]);
});

const wait = (link: Spot, label = "Pause"): Edit => ({ type: "insert", link, clip: newStep("wait", { label }) });
const isOver = (value: number) => ({ path: "$.amount", operator: "greater-than", value });
const casesOf = (flow: Flow) => stepOf(flow, "decide").cases ?? [];
const rules = (flow: Flow) => casesOf(flow).map(({ value, next }) => [value, next]);
const reversed = (flow: Flow) => set(at("decide"), { cases: casesOf(flow).toReversed() });
const added = (value: number): Edit[] => [
  { type: "add-case", step: "decide" },
  set(at("decide", "cases", 2), isOver(value)),
];

/** Over 5 asks, and over 30 rejects. */
const tiers = edited(
  expense(),
  over({ value: 5 }),
  { type: "add-case", step: "decide" },
  set(at("decide", "cases", 1), { ...isOver(30), next: "rejected" }),
);

/** Merges both ways round, since it must not matter who saved first. */
const bothWays = (base: Flow, first: Edit[], second: Edit[]) => [
  merge(base, edited(base, ...first), edited(base, ...second)),
  merge(base, edited(base, ...second), edited(base, ...first)),
];

it("keeps a changed threshold with its own case when the cases are reordered", () => {
  for (const { flow, collisions } of bothWays(tiers, [reversed(tiers)], [over({ value: 7 })]))
    expect([rules(flow), collisions]).toEqual([
      [
        [30, "rejected"],
        [7, "ask"],
      ],
      [],
    ]);
});

it("keeps a new step on its own case when the cases are reordered", () => {
  for (const { flow } of bothWays(
    tiers,
    [reversed(tiers)],
    [over({ value: 7 }), wait(at("decide", "cases", 0, "next"))],
  ))
    expect([rules(flow), stepOf(flow, "wait").next]).toEqual([
      [
        [30, "rejected"],
        [7, "wait"],
      ],
      "ask",
    ]);
});

it("asks when one changes a case's condition and the other where it leads", () => {
  for (const { flow, collisions } of bothWays(tiers, [over({ next: "rejected" })], [over({ value: 7 })])) {
    expect(collisions).toHaveLength(1);
    expect([
      [5, "rejected"],
      [7, "ask"],
    ]).toContainEqual(rules(flow)[0]);
  }
});

it("keeps the cases, answers, fields and people that each added", () => {
  const additions = (value: number, word: string) => [
    ...added(value),
    set(at("ask"), { options: ["Approve", "Reject", word], assignees: { users: [word] } }),
    set(at(null, "input"), { 1: { name: "field", label: word } }),
  ];
  for (const { flow, collisions } of bothWays(tiers, additions(60, "Later"), additions(90, "Never"))) {
    const ask = stepOf(flow, "ask");
    expect(collisions).toEqual([]);
    expect(
      casesOf(flow)
        .map(({ value }) => value)
        .sort(),
    ).toEqual([30, 5, 60, 90]);
    expect(
      routerOf(flow, ask)
        ?.cases?.map(({ value }) => value)
        .sort(),
    ).toEqual(["Approve", "Later", "Never", "Reject"]);
    expect(ask.assignees?.users?.toSorted()).toEqual(["Later", "Never"]);
    expect(flow.input?.map(({ label }) => label).sort()).toEqual(["Amount", "Later", "Never"]);
    expect(new Set(flow.input?.map(({ name }) => name)).size).toBe(3);
  }
});

it("asks before it would leave a question with nobody named", () => {
  const people = (...users: string[]) => set(at("ask"), { assignees: { users } });
  for (const { flow, collisions } of bothWays(edited(tiers, people("ann", "bob")), [people("ann")], [people("bob")]))
    expect([collisions.length, stepOf(flow, "ask").assignees?.users?.length]).toEqual([1, 1]);
});

it("follows a renamed answer with the step that the other put on its exit", () => {
  const pay: Edit = { type: "rename", spot: at("ask", "options", 0), to: "Pay" };
  for (const { flow, collisions } of bothWays(tiers, [pay], [wait(at("ask-answer", "cases", 0, "next"))])) {
    expect([collisions, stepOf(flow, "ask").options]).toEqual([[], ["Pay", "Reject"]]);
    expect(routerOf(flow, stepOf(flow, "ask"))?.cases?.[0]).toMatchObject({ value: "Pay", next: "wait" });
  }
});

it("keeps an answer that one removed while the other put a step on its exit", () => {
  const edits = [[set(at("ask"), { options: ["Approve"] })], [wait(at("ask-answer", "cases", 1, "next"))]] as const;
  for (const { flow, collisions } of bothWays(expense(), [...edits[0]], [...edits[1]])) {
    expect([collisions.length, stepOf(flow, "ask").options]).toEqual([1, ["Approve", "Reject"]]);
    expect(reachableSteps(flow)).toContain("wait");
  }
});

it("keeps the edits to a step that the other moved into a for-each", () => {
  const base = edited(expense(), { type: "insert", link: FLOW_START, clip: newStep("map") }, wait(FLOW_START));
  const move: Edit = { type: "move", step: "wait", links: [at("each", "start")] };
  for (const { flow, collisions } of bothWays(base, [move], [set(at("wait"), { forMs: 5 })]))
    expect([collisions, stepOf(flow, "each").steps?.[0]]).toMatchObject([[], { name: "wait", forMs: 5 }]);
});

it("never gives one author's tool the other's details", () => {
  const base = edited(expense(), {
    type: "insert",
    link: FLOW_START,
    clip: newStep("tool", { tool: "a", input: { x: 1 } }),
  });
  const versions = [
    { tool: "b", input: { y: 1 } },
    { tool: "a", input: { x: 1, z: 2 } },
  ];
  const [first = [], second = []] = versions.map((values) => [set(at("do"), values)]);
  for (const { flow, collisions } of bothWays(base, first, second)) {
    const { tool, input } = stepOf(flow, "do");
    expect(collisions).toHaveLength(1);
    expect(versions).toContainEqual({ tool, input });
  }
});

it("names a step that the two sets of changes cut out between them", () => {
  const base = edited(tiers, set(at("decide", "cases", 1), { next: "ask" }));
  for (const { cutOut } of bothWays(
    base,
    [over({ next: "finish" })],
    [set(at("decide", "cases", 1), { next: "finish" })],
  ))
    expect(cutOut.map(({ name }) => name)).toEqual(["ask", "rejected"]);
});

/** Turns three numbers into an edit. All that it adds carries `mark`, which no other edit uses. */
function markedEdit(flow: Flow, [what = 0, a = 0, b = 0]: number[], mark: number): Edit[] {
  const choose = <T>(items: T[], index: number) => items[index % items.length] as T;
  const word = `#${mark}`;
  const link = choose(
    everyLink(flow).filter((spot) => shownAs(flow, findStep(flow, spot.step)?.next ?? "") !== spot.step),
    a,
  );
  const removable = everyStep(flow).filter(({ kind }) => kind === "wait");
  const [cases, ask] = [casesOf(flow), stepOf(flow, "ask")];
  const index = b % cases.length;
  return choose<Edit[]>(
    [
      [wait(link, word)],
      [{ type: "insert", link, clip: newStep("checkpoint", { label: word }) }],
      removable.length ? [{ type: "remove", steps: [choose(removable, b).name] }] : [],
      removable.length ? [set(at(choose(removable, b).name), { forMs: mark })] : [],
      [set(at("decide"), { cases: [...cases.slice(index), ...cases.slice(0, index)] })],
      [set(at("decide", "cases", index), { value: Number(cases[index]?.value) + mark / 1000 })],
      [
        { type: "add-case", step: "decide" },
        set(at("decide", "cases", cases.length), { ...isOver(mark), path: `$.n${mark}` }),
      ],
      [set(at("ask"), { options: [...(ask.options ?? []), word] })],
      [set(at("ask"), { assignees: { users: [...(ask.assignees?.users ?? []), word] } })],
      [set(at(null), { input: [...(flow.input ?? []), { name: `field${flow.input?.length ?? 0}`, label: word }] })],
    ],
    what,
  );
}

it("keeps all that both added, cuts out no step and crosses no cases, whatever the two did", () => {
  const base = edited(
    tiers,
    wait(at("decide", "cases", 0, "next")),
    wait(at("ask-answer", "cases", 0, "next")),
    wait(FLOW_START),
  );
  const picks = fc.array(fc.array(fc.nat(), { minLength: 3, maxLength: 3 }), { maxLength: 6, size: "max" });
  const play = (moves: number[][], firstMark: number) =>
    moves.reduce((flow, move, index) => edited(flow, ...markedEdit(flow, move, firstMark + index)), base);
  const marksIn = (flow: Flow) => JSON.stringify(flow).match(/#\d+|\$\.n\d+/g) ?? [];
  /** The first of the base's questions and endings that a link leads to. */
  const endOf = (flow: Flow, name = ""): string =>
    ["ask", "rejected", "finish"].includes(name) ? name : endOf(flow, exitsOf(flow, stepOf(flow, name))[0]?.target);

  const property = fc.property(picks, picks, (myMoves, theirMoves) => {
    const [mine, theirs] = [play(myMoves, 100), play(theirMoves, 110)];
    const { flow, cutOut } = merge(base, mine, theirs);
    expectWellFormed(flow);
    expect(cutOut).toEqual([]);
    expect(everyStep(flow).filter(({ name }) => !reachableSteps(flow).has(name))).toEqual([]);
    expect(new Set(marksIn(flow))).toEqual(new Set([...marksIn(mine), ...marksIn(theirs)]));
    const ask = stepOf(flow, "ask");
    expect(routerOf(flow, ask)?.cases?.map(({ value }) => value)).toEqual(answersOf(ask));
    const tierEnds = casesOf(flow)
      .filter(({ path }) => path === "$.amount")
      .map(({ value, next }) => [Math.floor(Number(value)), endOf(flow, next)]);
    expect(tierEnds.sort()).toEqual([
      [30, "rejected"],
      [5, "ask"],
    ]);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
}, 120_000);
