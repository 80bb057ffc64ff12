/** Short names for the generated types of the API's bodies. */
import type { Json, JsonNumber, JsonObject } from "./json";
import type { Field } from "./language";
import type { components } from "./schema.generated";

export type Schemas = components["schemas"];

/** The description calls these parts plain objects. They are the language's fields. */
type WithFields<Body, Key extends keyof Body> = Omit<Body, Key> & Record<Key, Field[] | null>;

export type Role = Schemas["Role"];
export type Me = Schemas["Me"];
export type Person = Schemas["Person"];
export type Directory = Schemas["Directory"];
export type Token = Schemas["TokenSummary"];
export type CreatedToken = Schemas["CreatedToken"];
export type AuditRecord = Schemas["AuditEntry"];
export type StoredFile = Schemas["FileSummary"];

export type FlowSummary = Schemas["FlowSummary"];
export type FlowDetail = Omit<Schemas["FlowDetail"], "form"> & {
  form: WithFields<Schemas["StartForm"], "input"> | null;
};
export type SavedVersion = Schemas["SavedVersion"];
export type VersionSummary = Schemas["VersionSummary"];
export type Version = Schemas["Version"];
export type Publication = Schemas["Publication"];
export type Imported = Schemas["Imported"];
export type Comparison = Schemas["Comparison"];
export type Tool = Schemas["Tool"];

export type FlowTest = Schemas["FlowTest"];
export type TestVerdict = Schemas["TestVerdict"];
export type TestReport = Schemas["TestReport"];
export type WaitingAt = WithFields<Schemas["WaitingAt"], "fields">;
export type WalkReport = Omit<Schemas["WalkReport"], "events" | "waitingAt"> & {
  events: RunEvent[];
  waitingAt: WaitingAt | null;
};
export interface ReplayReport {
  same: number;
  different: number;
  undetermined: number;
  summary: string[];
  runs: { id: string; title: string; verdict: string; reason: string }[];
}
export interface RunError {
  kind: string;
  step: string | null;
  message: string;
}
export interface Wait {
  kind: "checkpoint" | "timer" | "signal" | "retry";
  step: string;
  label: string;
  dueAt: string | null;
  signal?: string;
  people?: string[];
}
export interface RunSummary {
  id: string;
  flowId: string;
  flowName: string;
  flowVersion: number;
  title: string | null;
  status: "running" | "waiting" | "completed" | "failed" | "cancelled";
  currentStep: string | null;
  spend: { steps: number; costMinorUnits: JsonNumber };
  outcome: string | null;
  error: RunError | null;
  waitingFor: Wait[];
  startedBy: string | null;
  startedAt: string;
  finishedAt: string | null;
  message: string | null;
  needsAttention: boolean;
  retryOf: string | null;
  retriedAs: string | null;
  seq: number;
}
export interface Run extends RunSummary {
  state?: JsonObject;
  output: Json;
  budget: { maxSteps: number; maxCostMinorUnits?: JsonNumber; maxWallClockMs?: number };
  pins: { flows: Record<string, number> };
  inDoubt: { id: string; step: string; label: string; input: Json }[];
}
export interface Card {
  id: string;
  runId: string;
  step: string;
  question: string;
  options: (string | boolean)[] | null;
  fields: Field[] | null;
  reads: { path: string; label: string; value: Json; type?: string; currency?: string }[];
  status: "open" | "answered" | "expired" | "cancelled";
  dueAt: string | null;
  flowName: string;
  runTitle: string | null;
  label: string;
  form: "choice" | "yes-no" | "text" | "fields";
  enough: string | null;
  askedBy: string | null;
  createdAt: string;
  answers: { by: string; value: Json; comment: string | null; at: string }[];
  canAnswer: boolean;
}
export interface RunEvent {
  seq: number;
  type: string;
  at: string;
  step?: string;
  frame?: number;
  parent?: number;
  kind?: "subflow" | "pass" | "item" | "branch";
  index?: number;
  name?: string;
  flowId?: string;
  flowVersion?: number;
  retryOf?: string;
  values?: JsonObject;
  input?: Json;
  by?: string;
  attempt?: number;
  prompt?: string;
  question?: string;
  until?: string;
  signal?: string;
  result?: Json;
  assignTo?: string;
  next?: string | null;
  case?: number | string;
  costMinorUnits?: JsonNumber;
  error?: RunError;
  action?: string;
  retryAt?: string;
  message?: string;
  status?: string;
  outcome?: string;
  output?: Json;
  payload?: Json;
  value?: Json;
  comment?: string;
}
