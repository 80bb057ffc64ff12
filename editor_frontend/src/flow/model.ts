// A flow while it is being written. Unlike a valid one, any part of it may still be missing.
import type { Json, JsonNumber } from "../api/json";

export type Scalar = string | boolean | JsonNumber;

export type Kind =
  "checkpoint" | "branch" | "tool" | "agent" | "team" | "wait" | "subflow" | "loop" | "map" | "parallel" | "done";

export type FieldType = "text" | "number" | "boolean" | "date" | "choice" | "file" | "person" | "list" | "object";

export interface Field {
  name?: string;
  type?: FieldType;
  label?: string;
  help?: string;
  required?: boolean;
  default?: Json;
  options?: string[];
  items?: Field;
  fields?: Field[];
  currency?: string;
}

export type Operator = "exists" | "absent" | "equals" | "not-equals" | "greater-than" | "less-than" | "contains";

export interface Condition {
  path?: string;
  operator?: Operator;
  value?: Scalar;
  valuePath?: string;
  all?: Condition[];
  any?: Condition[];
}

export interface Case extends Condition {
  next?: string;
  label?: string;
  when?: string;
}

export interface Assignees {
  users?: string[];
  groups?: string[];
  from?: string;
}

export interface OnFailure {
  action?: "retry" | "skip" | "fail" | "escalate";
  maxAttempts?: JsonNumber;
  backoffMs?: JsonNumber;
  next?: string;
  assignTo?: string;
}

/** Whatever holds steps: the flow, a loop, a map, or one branch of a parallel. */
export interface Body {
  name?: string;
  steps?: Step[];
  start?: string;
}

export interface Step extends Body {
  name: string;
  kind: Kind;
  label?: string;
  note?: string;
  assignTo?: string;
  next?: string;
  onFailure?: OnFailure;
  timeoutMs?: JsonNumber;
  skipIf?: Condition;
  requires?: string[];
  tool?: string;
  input?: Json;
  output?: Json | Field[];
  agentId?: string;
  agentFrom?: string;
  among?: string[];
  teamId?: string;
  prompt?: string;
  instructions?: string;
  reads?: string[];
  attachments?: string[];
  memory?: string;
  verdict?: string;
  cases?: Case[];
  otherwise?: string;
  forMs?: JsonNumber;
  until?: string | Condition;
  forSignal?: string;
  question?: string;
  options?: string[];
  optionsFrom?: string;
  form?: "yes-no";
  fields?: Field[];
  assignees?: Assignees;
  excludeStarter?: boolean;
  excludeAnswerersOf?: string[];
  quorum?: JsonNumber;
  veto?: string | boolean;
  remindAfterMs?: JsonNumber;
  escalate?: { afterMs?: JsonNumber; assignees?: Assignees };
  default?: Json;
  enough?: string;
  detailsTo?: string;
  flowId?: string;
  max?: JsonNumber;
  giveUp?: Condition;
  ledger?: boolean;
  over?: string | Json[];
  as?: string;
  concurrency?: JsonNumber;
  failFast?: boolean;
  branches?: Body[];
  outcome?: string;
  message?: string;
}

export interface Flow extends Body {
  id?: string;
  version?: JsonNumber;
  description?: string;
  title?: string;
  input?: Field[];
  uniqueBy?: string[];
  budget?: { maxSteps?: JsonNumber; maxCostMinorUnits?: JsonNumber; maxWallClockMs?: JsonNumber };
  maxDepth?: JsonNumber;
  strict?: boolean;
  layout?: Json;
}

export type Key = string | number;

/** One setting of a step, or of the flow when `step` is null. A link is the spot that names its target. */
export interface Spot {
  step: string | null;
  keys: Key[];
}

export const KIND_TITLES: Record<Kind, string> = {
  checkpoint: "Ask a person",
  branch: "Decide",
  tool: "Do something",
  agent: "Ask an AI agent",
  team: "Ask an AI team",
  wait: "Wait",
  subflow: "Run another flow",
  loop: "Repeat until",
  map: "For each",
  parallel: "At the same time",
  done: "Finish",
};

export const spotId = (spot: Spot): string => JSON.stringify([spot.step, ...spot.keys]);

export const inside = (spot: Spot, ...keys: Key[]): Spot => ({ step: spot.step, keys: [...spot.keys, ...keys] });
