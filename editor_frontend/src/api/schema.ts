import type { Json, JsonNumber, JsonObject } from "./json";
import type { Fault, Field } from "./language";

export type Role = "member" | "author" | "reviewer" | "auditor" | "admin";
export interface Me {
  name: string;
  email: string;
  roles: Role[];
  groups: string[];
  workspace: { name: string; timezone: string };
}
export interface Person {
  name: string;
  email: string;
  roles: Role[];
  groups: string[];
  manager: string | null;
}
export interface Directory {
  people: string[];
  groups: string[];
}
export interface Token {
  id: string;
  name: string;
  createdAt: string;
}
export interface NewToken {
  id: string;
  name: string;
  token: string;
}
export interface AuditRecord {
  seq: number;
  at: string;
  actor: string | null;
  action: string;
  target: string;
  flowId: string | null;
  runId: string | null;
  details: JsonObject;
}
export interface StoredFile {
  id: string;
  name: string;
  size: number;
  mediaType: string;
}
export interface FlowSummary {
  id: string;
  name: string;
  description: string | null;
  owner: string;
  newestVersion: number;
  publishedVersion: number | null;
  archived: boolean;
  updatedAt: string;
  lastRunAt: string | null;
}
export interface FlowDetail extends FlowSummary {
  form: { name: string; description: string | null; input: Field[] | null } | null;
  definition?: Json;
}
export interface SavedVersion {
  id: string;
  version: number;
  faults: Fault[];
}
export interface VersionSummary {
  version: number;
  author: string;
  createdAt: string;
  note: string;
  published: boolean;
}
export interface Version extends VersionSummary {
  definition: Json;
}
export interface Imported {
  id: string;
  imported: SavedVersion[];
  missing: string[];
}
export interface Comparison {
  added: string[];
  removed: string[];
  changed: string[];
  sentences: { step?: string; text: string }[];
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
