// "Ask a person" is one node with an exit for each answer. It is stored as a checkpoint and,
// straight after it, a branch that tests nothing but the answer. This file keeps the two consistent.
import { addSteps, dropStep, finishAt, linksInto, nextOf, pointAt, targetOf } from "./links";
import { type Body, type Case, type Flow, KIND_TITLES, type Spot, type Step } from "./model";
import { uniqueKey, uniqueStepName, outcomeFrom } from "./names";
import { originOf } from "./origins";
import { normalPath, parsePath, statePath } from "./paths";
import { findStep, placesOf, write } from "./places";
import { rewriteReferences } from "./references";
import { weakMemoize } from "./memoize";
import { same } from "./tree";

export type Answer = string | boolean;

export function answersOf(step: Step): Answer[] {
  if (step.kind !== "checkpoint") return [];
  return step.form === "yes-no" ? [true, false] : (step.options ?? []);
}

export const TASK_TITLE = "Give a task";
export const TASK_ANSWER = "Done";

export const isTask = (step: Step) => same(answersOf(step), [TASK_ANSWER]);

export const kindTitle = (step: Step) => (isTask(step) ? TASK_TITLE : KIND_TITLES[step.kind]);

export function answerLabel(answer: Answer): string {
  if (typeof answer === "string") return answer;
  return answer ? "Yes" : "No";
}

export function answerKeys(step: Step): string[] | undefined {
  if (step.assignTo === undefined) return undefined;
  return step.fields ? [step.assignTo, "choice"] : [step.assignTo];
}

const holdsOnly = (holder: object, keys: string[]) =>
  Object.entries(holder).every(([key, value]) => value === undefined || keys.includes(key));

const testsOnlyAnswerOf = weakMemoize((router: Step) =>
  weakMemoize((step: Step) => {
    const keys = answerKeys(step);
    const cases = router.cases ?? [];
    const answers: unknown[] = answersOf(step);
    const testsAnswer = (exit: Case) =>
      holdsOnly(exit, ["path", "operator", "value", "next", "label"]) &&
      exit.operator === "equals" &&
      keys !== undefined &&
      normalPath(exit.path ?? "") === statePath(...keys) &&
      answers.includes(exit.value);
    return (
      holdsOnly(router, ["name", "kind", "label", "cases", "otherwise"]) &&
      cases.length > 0 &&
      cases.every(testsAnswer) &&
      new Set(cases.map((exit) => exit.value)).size === cases.length
    );
  }),
);

/** The branch that is drawn as this checkpoint's exits. */
export function routerOf(flow: Body, step: Step): Step | undefined {
  const router = step.kind === "checkpoint" ? findStep(flow, step.next) : undefined;
  const folds =
    router?.kind === "branch" &&
    testsOnlyAnswerOf(router)(step) &&
    linksInto(flow, router.name).length === 1 &&
    placesOf(flow).get(router.name)?.body === placesOf(flow).get(step.name)?.body;
  return folds ? router : undefined;
}

/** The step whose node stands for this one on the canvas. */
export function shownAs(flow: Body, name: string): string {
  if (findStep(flow, name)?.kind !== "branch") return name;
  const before = findStep(flow, linksInto(flow, name)[0]?.step);
  return before && routerOf(flow, before)?.name === name ? before.name : name;
}

/** The link by which a flow normally carries on after a step. */
export function mainLink(flow: Body, step: Step): Spot | undefined {
  if (step.kind === "done") return undefined;
  const router = routerOf(flow, step);
  if (router) {
    const first = router.cases?.findIndex((exit) => exit.value === answersOf(step)[0]) ?? -1;
    return { step: router.name, keys: first < 0 ? ["otherwise"] : ["cases", first, "next"] };
  }
  if (step.kind !== "branch") return nextOf(step.name);
  return {
    step: step.name,
    keys: step.otherwise === undefined && step.cases?.length ? ["cases", 0, "next"] : ["otherwise"],
  };
}

/** The step to which that link leads. */
export function successor(flow: Flow, name: string): string | undefined {
  const step = findStep(flow, name);
  const link = step && mainLink(flow, step);
  return link && targetOf(flow, link);
}

export function endingFor(answer: Answer): Partial<Step> {
  const label = answer === false || answer === "Reject" ? "Rejected" : answerLabel(answer);
  return { label, outcome: outcomeFrom(label) || "ended" };
}

function routeAnswers(flow: Flow, step: Step, router: Step, was: Step, onward: string | undefined): Flow {
  const path = statePath(...(answerKeys(step) ?? []));
  const answers = answersOf(step);
  const earlier = answersOf(was);
  const casesAt = { step: router.name, keys: ["cases"] };
  const otherwise = { step: router.name, keys: ["otherwise"] };
  const switched = step.form !== was.form;
  const cases = answers.map((value, index): Case => {
    const before = switched ? earlier[index] : value;
    const old = router.cases?.find((exit) => exit.value === before);
    const next = old?.next ?? (before !== undefined && earlier.includes(before) ? router.otherwise : undefined);
    return { ...old, path, operator: "equals", value, ...(next === undefined ? {} : { next }) };
  });
  let changed = write(flow, casesAt, cases);
  answers.forEach((answer, index) => {
    const link = { step: router.name, keys: ["cases", index, "next"] };
    if (targetOf(changed, link) !== undefined) return;
    const carriesOn = index === 0 && !router.cases?.length;
    changed = carriesOn ? pointAt(changed, link, onward) : finishAt(changed, link, endingFor(answer));
  });
  if (step.enough === undefined && step.skipIf === undefined) return write(changed, otherwise, undefined);
  const declinesNow = step.enough !== undefined && was.enough === undefined;
  return router.otherwise === undefined || declinesNow
    ? finishAt(changed, otherwise, { label: "Not decided", outcome: "not decided" })
    : changed;
}

function syncAnswers(before: Flow, flow: Flow, was: Step, step: Step): Flow {
  const oldRouter = routerOf(before, was);
  const onward = successor(before, was.name);
  if (answersOf(step).length === 0) {
    return oldRouter ? write(dropStep(flow, oldRouter.name), nextOf(step.name), onward) : flow;
  }
  if (oldRouter) return routeAnswers(flow, step, oldRouter, was, onward);
  return answersOf(was).length === 0 ? addExits(flow, step.name) : flow;
}

/** Gives a checkpoint with choices its exits. The first answer carries on, and each other one ends. */
export function addExits(flow: Flow, name: string): Flow {
  const was = findStep(flow, name);
  if (!was || routerOf(flow, was) || answersOf(was).length === 0) return flow;
  const router: Step = { name: uniqueStepName([flow], `${name}-answer`), kind: "branch", cases: [] };
  const step = { ...was, assignTo: was.assignTo ?? uniqueKey([flow], "answer"), next: router.name };
  const joined = write(addSteps(flow, nextOf(name), [router]), { step: name, keys: [] }, step);
  return routeAnswers(joined, step, router, step, was.next);
}

export const needsLateExit = (step: Step) => step.timeoutMs !== undefined && step.default === undefined;

function syncDeadline(flow: Flow, was: Step, step: Step): Flow {
  const policy = { step: step.name, keys: ["onFailure"] };
  if (needsLateExit(step) && !needsLateExit(was) && !step.onFailure) {
    const link = { step: step.name, keys: ["onFailure", "next"] };
    return finishAt(write(flow, policy, { action: "skip" }), link, { label: "Not answered", outcome: "not answered" });
  }
  const isLateExit = step.onFailure?.action === "skip" && step.onFailure.assignTo === undefined;
  return needsLateExit(was) && !needsLateExit(step) && isLateExit ? write(flow, policy, undefined) : flow;
}

/** With a form, the chosen answer lies one level down. What read the answer goes on reading it. */
function followAnswer(flow: Flow, was: Step, step: Step): Flow {
  const from = answerKeys(was);
  const to = answerKeys(step);
  const hasChoices = (question: Step) => answersOf(question).length > 0 || question.optionsFrom !== undefined;
  if (!from || !to || from.length === to.length || !hasChoices(was) || !hasChoices(step)) return flow;
  return rewriteReferences(flow, {
    path(text, owners) {
      const origin = originOf(flow, text, owners);
      if (origin?.own !== from.length || !same(origin.keys, from)) return text;
      return statePath(...(parsePath(text)?.keys.slice(0, -from.length) ?? []), ...to);
    },
  });
}

const routing = (step: Step) => [
  answersOf(step),
  answerKeys(step),
  step.enough === undefined,
  step.skipIf === undefined,
];

/** Call after changing a step's settings. */
export function syncQuestion(before: Flow, after: Flow, name: string): Flow {
  const was = findStep(before, name);
  const step = findStep(after, name);
  if (was?.kind !== "checkpoint" || !step) return after;
  const routed = same(routing(was), routing(step)) ? after : syncAnswers(before, after, was, step);
  return syncDeadline(followAnswer(routed, was, step), was, step);
}
