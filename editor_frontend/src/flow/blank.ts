// What a new flow, and each new kind of step, starts as.
import type { Json } from "../api/json";
import { type Clip, ONWARD } from "./clips";
import { CHANGE_VALUE, type Kind, KIND_TITLES, type Step } from "./model";
import { NOT_ENOUGH_ENDING, isHold } from "./holds";
import { endingFor, TASK_ANSWER, TASK_TITLE } from "./questions";
import { LEAST_PROPOSED } from "./stepLimit";

export function blankFlow(id: string, name: string): Record<string, Json> {
  return {
    id,
    name,
    input: [],
    steps: [{ name: "finish", kind: "done" }],
    start: "finish",
    budget: { maxSteps: LEAST_PROPOSED },
    strict: true,
    layout: { proposedSteps: LEAST_PROPOSED },
  };
}

const emptyBody = (name: string) => ({ steps: [{ name, kind: "done" as const }], start: name });

const DAY_MS = 86_400_000;

const STARTS: Record<Kind, Omit<Step, "kind">> = {
  checkpoint: {
    name: "ask",
    options: ["Approve", "Reject"],
    excludeStarter: true,
    sendBack: true,
    assignTo: "answer",
    next: "ask-answer",
  },
  branch: { name: "decide", cases: [{ next: ONWARD }], otherwise: ONWARD },
  tool: { name: "do", assignTo: "result", next: ONWARD },
  agent: { name: "agent", assignTo: "reply", next: ONWARD },
  team: { name: "team", assignTo: "reply", next: ONWARD },
  wait: { name: "wait", forMs: DAY_MS, next: ONWARD },
  subflow: { name: "run", assignTo: "result", next: ONWARD },
  loop: { name: "repeat", max: 5, ...emptyBody("round-done"), assignTo: "rounds", next: ONWARD },
  map: { name: "each", as: "item", ...emptyBody("item-done"), assignTo: "results", next: ONWARD },
  parallel: {
    name: "together",
    branches: [
      { name: "Path 1", ...emptyBody("path-done") },
      { name: "Path 2", ...emptyBody("path-done2") },
    ],
    assignTo: "paths",
    next: ONWARD,
  },
  done: { name: "finish" },
};

const QUESTION_EXITS: Step[] = [
  {
    name: "ask-answer",
    kind: "branch",
    cases: [
      { path: "$.answer", operator: "equals", value: "Approve", next: ONWARD },
      { path: "$.answer", operator: "equals", value: "Reject", next: "rejected" },
    ],
  },
  { name: "rejected", kind: "done", ...endingFor("Reject") },
];

export function newStep(kind: Kind, settings: Partial<Step> = {}): Clip {
  const { name, ...start } = STARTS[kind];
  const step: Step = { name, kind, ...(kind === "done" ? {} : { label: KIND_TITLES[kind] }), ...start, ...settings };
  if (step.tool === CHANGE_VALUE) delete step.assignTo; // its author chooses an existing value
  if (isHold(step)) {
    const ending: Step = { name: "not-enough", kind: "done", ...NOT_ENOUGH_ENDING };
    return { steps: [{ ...step, onFailure: { action: "skip", next: ending.name } }, ending], start: step.name };
  }
  return { steps: kind === "checkpoint" ? [step, ...QUESTION_EXITS] : [step], start: step.name };
}

/** A checkpoint with one answer, which needs no exits and no reviewer. */
export function newTask(): Clip {
  const step: Step = {
    name: "task",
    kind: "checkpoint",
    label: TASK_TITLE,
    options: [TASK_ANSWER],
    assignees: { anyRole: true },
    next: ONWARD,
  };
  return { steps: [step], start: step.name };
}
