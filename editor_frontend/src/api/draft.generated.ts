// Written by `npm run generate`. Do not edit.
import type { Json, JsonNumber } from "./json";

export interface Flow {
  id?: string;
  version?: JsonNumber;
  name?: string;
  description?: string;
  title?: string;
  input?: Field[];
  uniqueBy?: string[];
  steps?: Step[];
  start?: string;
  budget?: Budget;
  maxDepth?: JsonNumber;
  strict?: boolean;
  layout?: Json;
}

export interface Field {
  type?: "text" | "number" | "boolean" | "date" | "choice" | "file" | "person" | "list" | "object";
  label?: string;
  help?: string;
  required?: boolean;
  default?: Json;
  options?: string[];
  fromTable?: TableChoices;
  several?: boolean;
  format?: "email" | "url" | "phone" | "iban" | "long";
  items?: Field;
  fields?: Field[];
  currency?: string;
  min?: JsonNumber | string;
  max?: JsonNumber | string;
  places?: JsonNumber;
  name?: string;
  section?: string;
  showIf?: Condition;
  requiredIf?: Condition;
  calculate?: Calculation;
  lookUp?: LookUp;
  total?: boolean;
}

export interface Step {
  name: string;
  label?: string;
  note?: string;
  assignTo?: string;
  next?: string;
  onFailure?: OnFailure;
  timeoutMs?: JsonNumber;
  requires?: string[];
  skipIf?: Condition;
  kind: "tool" | "agent" | "team" | "branch" | "wait" | "checkpoint" | "subflow" | "loop" | "map" | "parallel" | "done";
  tool?: string;
  input?: Json | string;
  agentId?: string;
  agentFrom?: string;
  among?: string[];
  prompt?: string;
  instructions?: string;
  reads?: string[];
  attachments?: string[];
  output?: Field[] | Json;
  memory?: string;
  verdict?: string;
  teamId?: string;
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
  approves?: (string | boolean)[];
  remindAfterMs?: JsonNumber;
  escalate?: Escalation;
  default?: Json;
  enough?: string;
  detailsTo?: string;
  sendBack?: boolean;
  flowId?: string;
  steps?: Step[];
  start?: string;
  max?: JsonNumber;
  giveUp?: Condition;
  ledger?: boolean;
  over?: string | Json[];
  as?: string;
  concurrency?: JsonNumber;
  failFast?: boolean;
  branches?: ParallelBranch[];
  outcome?: string;
  message?: string;
}

export interface Budget {
  maxSteps?: JsonNumber;
  maxCostMinorUnits?: JsonNumber;
  maxWallClockMs?: JsonNumber;
}

export interface TableChoices {
  table?: string;
  show?: string[];
  where?: RowTest[];
}

export interface Condition {
  path?: string;
  operator?: "exists" | "absent" | "equals" | "not-equals" | "greater-than" | "less-than" | "contains";
  value?: string | boolean | JsonNumber;
  valuePath?: string;
  all?: Condition[];
  any?: Condition[];
}

export interface Calculation {
  tool?: string;
  input?: Json;
}

export interface LookUp {
  table?: string;
  key?: string;
  column?: string;
}

export interface OnFailure {
  action?: "retry" | "skip" | "fail" | "escalate";
  maxAttempts?: JsonNumber;
  backoffMs?: JsonNumber;
  next?: string;
  assignTo?: string;
}

export interface Case {
  path?: string;
  operator?: "exists" | "absent" | "equals" | "not-equals" | "greater-than" | "less-than" | "contains";
  value?: string | boolean | JsonNumber;
  valuePath?: string;
  all?: Condition[];
  any?: Condition[];
  next?: string;
  label?: string;
  when?: string;
}

export interface Assignees {
  users?: string[];
  groups?: string[];
  from?: string;
  anyRole?: boolean;
  within?: string[];
  guest?: string;
}

export interface Escalation {
  afterMs?: JsonNumber;
  assignees?: Assignees;
}

export interface ParallelBranch {
  name?: string;
  steps?: Step[];
  start?: string;
}

export interface RowTest {
  column?: string;
  value?: string | boolean | JsonNumber;
}

export const MODELS = {
  "Flow": {"id": "text", "version": "number", "name": "text", "description": "text", "title": "template", "input": {"list": {"model": "NamedField"}}, "uniqueBy": {"list": "path"}, "steps": "steps", "start": "step", "budget": {"model": "Budget"}, "maxDepth": "number", "strict": "flag", "layout": "json"},
  "NamedField": {"type": {"among": ["text", "number", "boolean", "date", "choice", "file", "person", "list", "object"]}, "label": "text", "help": "text", "required": "flag", "default": "template-json", "options": {"list": "text"}, "fromTable": {"model": "TableChoices"}, "several": "flag", "format": {"among": ["email", "url", "phone", "iban", "long"]}, "items": {"model": "ItemField"}, "fields": {"list": {"model": "NamedField"}}, "currency": "text", "min": {"either": ["number", "template"]}, "max": {"either": ["number", "template"]}, "places": "number", "name": "text", "section": "text", "showIf": {"model": "Condition"}, "requiredIf": {"model": "Condition"}, "calculate": {"model": "Calculation"}, "lookUp": {"model": "LookUp"}, "total": "flag"},
  "ToolStep": {"name": "step", "label": "text", "note": "text", "assignTo": "key", "next": "step", "onFailure": {"model": "OnFailure"}, "timeoutMs": "number", "requires": {"list": "path"}, "skipIf": {"model": "Condition"}, "kind": {"among": ["tool"]}, "tool": "text", "input": {"either": ["template-json", "template"]}},
  "AgentStep": {"name": "step", "label": "text", "note": "text", "assignTo": "key", "next": "step", "onFailure": {"model": "OnFailure"}, "timeoutMs": "number", "requires": {"list": "path"}, "skipIf": {"model": "Condition"}, "kind": {"among": ["agent"]}, "agentId": "text", "agentFrom": "path", "among": {"list": "text"}, "prompt": "template", "instructions": "template", "reads": {"list": "path"}, "attachments": {"list": "path"}, "output": {"list": {"model": "NamedField"}}, "memory": "step", "verdict": "step"},
  "TeamStep": {"name": "step", "label": "text", "note": "text", "assignTo": "key", "next": "step", "onFailure": {"model": "OnFailure"}, "timeoutMs": "number", "requires": {"list": "path"}, "skipIf": {"model": "Condition"}, "kind": {"among": ["team"]}, "teamId": "text", "prompt": "template", "attachments": {"list": "path"}},
  "BranchStep": {"name": "step", "label": "text", "note": "text", "assignTo": "key", "next": "step", "onFailure": {"model": "OnFailure"}, "timeoutMs": "number", "requires": {"list": "path"}, "kind": {"among": ["branch"]}, "cases": {"list": {"model": "Case"}}, "otherwise": "step", "agentId": "text"},
  "WaitStep": {"name": "step", "label": "text", "note": "text", "assignTo": "key", "next": "step", "onFailure": {"model": "OnFailure"}, "timeoutMs": "number", "requires": {"list": "path"}, "skipIf": {"model": "Condition"}, "kind": {"among": ["wait"]}, "forMs": "number", "until": "path", "forSignal": "template"},
  "CheckpointStep": {"name": "step", "label": "text", "note": "text", "assignTo": "key", "next": "step", "onFailure": {"model": "OnFailure"}, "timeoutMs": "number", "requires": {"list": "path"}, "skipIf": {"model": "Condition"}, "kind": {"among": ["checkpoint"]}, "question": "template", "options": {"list": "text"}, "optionsFrom": "path", "form": {"among": ["yes-no"]}, "fields": {"list": {"model": "NamedField"}}, "reads": {"list": "path"}, "assignees": {"model": "Assignees"}, "excludeStarter": "flag", "excludeAnswerersOf": {"list": "step"}, "quorum": "number", "veto": {"either": ["text", "flag"]}, "approves": {"list": {"either": ["text", "flag"]}}, "remindAfterMs": "number", "escalate": {"model": "Escalation"}, "default": "json", "enough": "text", "detailsTo": "key", "sendBack": "flag"},
  "SubflowStep": {"name": "step", "label": "text", "note": "text", "assignTo": "key", "next": "step", "onFailure": {"model": "OnFailure"}, "timeoutMs": "number", "requires": {"list": "path"}, "skipIf": {"model": "Condition"}, "kind": {"among": ["subflow"]}, "flowId": "text", "input": {"either": ["template-json", "template"]}},
  "LoopStep": {"name": "step", "label": "text", "note": "text", "assignTo": "key", "next": "step", "onFailure": {"model": "OnFailure"}, "timeoutMs": "number", "requires": {"list": "path"}, "skipIf": {"model": "Condition"}, "kind": {"among": ["loop"]}, "steps": "steps", "start": "step", "until": {"model": "Condition"}, "max": "number", "giveUp": {"model": "Condition"}, "ledger": "flag"},
  "MapStep": {"name": "step", "label": "text", "note": "text", "assignTo": "key", "next": "step", "onFailure": {"model": "OnFailure"}, "timeoutMs": "number", "requires": {"list": "path"}, "skipIf": {"model": "Condition"}, "kind": {"among": ["map"]}, "over": {"either": ["path", {"list": "json"}]}, "as": "key", "steps": "steps", "start": "step", "max": "number", "concurrency": "number", "failFast": "flag", "ledger": "flag"},
  "ParallelStep": {"name": "step", "label": "text", "note": "text", "assignTo": "key", "next": "step", "onFailure": {"model": "OnFailure"}, "timeoutMs": "number", "requires": {"list": "path"}, "skipIf": {"model": "Condition"}, "kind": {"among": ["parallel"]}, "branches": {"list": {"model": "ParallelBranch"}}, "failFast": "flag"},
  "DoneStep": {"name": "step", "label": "text", "note": "text", "assignTo": "key", "next": "step", "onFailure": {"model": "OnFailure"}, "timeoutMs": "number", "requires": {"list": "path"}, "kind": {"among": ["done"]}, "outcome": "text", "output": "template-json", "message": "template"},
  "Budget": {"maxSteps": "number", "maxCostMinorUnits": "number", "maxWallClockMs": "number"},
  "TableChoices": {"table": "text", "show": {"list": "text"}, "where": {"list": {"model": "RowTest"}}},
  "ItemField": {"type": {"among": ["text", "number", "boolean", "date", "choice", "file", "person", "list", "object"]}, "label": "text", "help": "text", "required": "flag", "default": "template-json", "options": {"list": "text"}, "fromTable": {"model": "TableChoices"}, "several": "flag", "format": {"among": ["email", "url", "phone", "iban", "long"]}, "items": {"model": "ItemField"}, "fields": {"list": {"model": "NamedField"}}, "currency": "text", "min": {"either": ["number", "template"]}, "max": {"either": ["number", "template"]}, "places": "number"},
  "Condition": {"path": "path", "operator": {"among": ["exists", "absent", "equals", "not-equals", "greater-than", "less-than", "contains"]}, "value": {"either": ["text", "flag", "number"]}, "valuePath": "path", "all": {"list": {"model": "Condition"}}, "any": {"list": {"model": "Condition"}}},
  "Calculation": {"tool": "text", "input": "template-json"},
  "LookUp": {"table": "text", "key": "template", "column": "text"},
  "OnFailure": {"action": {"among": ["retry", "skip", "fail", "escalate"]}, "maxAttempts": "number", "backoffMs": "number", "next": "step", "assignTo": "key"},
  "Case": {"path": "path", "operator": {"among": ["exists", "absent", "equals", "not-equals", "greater-than", "less-than", "contains"]}, "value": {"either": ["text", "flag", "number"]}, "valuePath": "path", "all": {"list": {"model": "Condition"}}, "any": {"list": {"model": "Condition"}}, "next": "step", "label": "text", "when": "template"},
  "Assignees": {"users": {"list": "text"}, "groups": {"list": "text"}, "from": "path", "anyRole": "flag", "within": {"list": "text"}, "guest": "path"},
  "Escalation": {"afterMs": "number", "assignees": {"model": "Assignees"}},
  "ParallelBranch": {"name": "text", "steps": "steps", "start": "step"},
  "RowTest": {"column": "text", "value": {"either": ["text", "flag", "number"]}},
} as const;

export const STEP_MODELS = {
  "tool": "ToolStep",
  "agent": "AgentStep",
  "team": "TeamStep",
  "branch": "BranchStep",
  "wait": "WaitStep",
  "checkpoint": "CheckpointStep",
  "subflow": "SubflowStep",
  "loop": "LoopStep",
  "map": "MapStep",
  "parallel": "ParallelStep",
  "done": "DoneStep",
} as const;

export const KIND_TITLES = {
  "tool": "Do something",
  "agent": "Ask an AI agent",
  "team": "Ask an AI team",
  "branch": "Decide",
  "wait": "Wait",
  "checkpoint": "Ask a person",
  "subflow": "Run another flow",
  "loop": "Repeat until",
  "map": "For each",
  "parallel": "At the same time",
  "done": "Finish",
} as const;

export const BODY_ENDS = {
  "loop": "End of round",
  "map": "End of item",
  "parallel": "End of path",
} as const;

export const VALUE_LABELS = {
  "answer": "Answer to {}",
  "details": "Details of {}",
  "error": "Error of {}",
  "item": "This {}",
  "position": "Item {}",
  "length": "How many",
  "run": "This run",
  "state": "Everything so far",
} as const;

export const VERBS = {
  "greater-than": "is more than",
  "at-least": "is at least",
  "less-than": "is less than",
  "at-most": "is at most",
  "equals": "is",
  "not-equals": "is not",
  "contains": "contains",
  "exists": "is given",
  "absent": "is not given",
} as const;

export const DATE_VERBS = {
  "greater-than": "is after",
  "at-least": "is on or after",
  "less-than": "is before",
  "at-most": "is on or before",
} as const;

export const LIMITS = {
  "nameLength": 200,
  "budgetSteps": 10000000,
} as const;

export const BUILT_IN_PARTS = {
  "run": {"fields": [{"name": "id", "label": "Run reference"}, {"name": "number", "label": "Request number"}, {"name": "url", "label": "Link to the run"}, {"name": "startedAt", "label": "When it started"}, {"name": "startedBy", "label": "Who started it", "fields": [{"name": "name", "label": "Name"}, {"name": "email", "label": "Email"}, {"name": "manager", "label": "Manager"}]}]},
  "error": {"fields": [{"name": "kind", "label": "Kind of failure"}, {"name": "step", "label": "Step"}, {"name": "message", "label": "Message"}]},
  "details": {"fields": [{"name": "answered", "label": "Answered"}, {"name": "by", "label": "Answered by"}, {"name": "at", "label": "Answered at"}, {"name": "comment", "label": "Comment"}, {"name": "votes", "label": "Votes", "items": {"fields": [{"name": "by", "label": "Answered by"}, {"name": "at", "label": "Answered at"}, {"name": "comment", "label": "Comment"}, {"name": "value", "label": "Answer"}, {"name": "onBehalfOf", "label": "On behalf of"}]}}]},
  "answer": {"fields": [{"name": "choice", "label": "Answer"}]},
  "loop": {"fields": [{"name": "converged", "label": "Goal reached"}, {"name": "stop", "label": "Why it stopped"}, {"name": "iterations", "label": "Rounds done"}]},
  "verdict": {"fields": [{"name": "approved", "label": "Approved"}, {"name": "remarks", "label": "Remarks", "items": {}}]},
  "body": {"fields": [{"name": "ok", "label": "Succeeded"}, {"name": "outcome", "label": "Outcome"}, {"name": "output", "label": "Result"}, {"name": "error", "label": "Error", "fields": [{"name": "kind", "label": "Kind of failure"}, {"name": "step", "label": "Step"}, {"name": "message", "label": "Message"}]}]},
};

export const TOOL_MARKS = {
  "data.change": [{"at": [], "typeOf": "value"}],
  "decision.table": [{"at": ["rules", "*", "when", "*", "value"], "comparedWith": "subject"}],
  "list.column": [{"at": ["column"], "columnOf": "list"}],
  "list.filter": [{"at": ["where", "*", "column"], "columnOf": "list"}, {"at": ["where", "*", "value"], "comparedWith": "column"}, {"at": [], "typeOf": "list"}],
  "list.group": [{"at": ["column"], "columnOf": "list"}, {"at": ["sum"], "columnOf": "list"}, {"at": ["*", "items"], "typeOf": "list"}],
  "list.match": [{"at": ["column"], "columnOf": "list"}, {"at": ["otherColumn"], "columnOf": "other"}, {"at": ["pairs", "*", "item"], "itemOf": "list"}, {"at": ["pairs", "*", "other"], "itemOf": "other"}, {"at": ["onlyInList"], "typeOf": "list"}, {"at": ["onlyInOther"], "typeOf": "other"}],
  "list.sort": [{"at": ["column"], "columnOf": "list"}, {"at": [], "typeOf": "list"}],
  "list.sum": [{"at": ["column"], "columnOf": "list"}],
  "table.write": [{"at": ["columns", "*"], "columnOf": "rows"}],
};
