/** A rule as the sentence that an admin built. */
import { isNumber } from "../api/json";
import type { Schemas } from "../api/schema";
import { asComparison, takesValue, verbWords } from "../flow/conditions";
import { asTyped, humanize, showList } from "../flow/format";
import type { Condition } from "../flow/model";
import { parsePath } from "../flow/paths";
import { nameOf } from "../ui/names";

export interface Rule {
  name: string;
  when?: Condition;
  approvers?: { users?: string[]; groups?: string[]; manager?: boolean };
  count?: number;
  shown?: string[];
}

export type Part = Schemas["CallPart"];

/** What can have rules. A table's `name` is its id. */
export interface Target {
  kind: "connection" | "table";
  name: string;
}

export const MANAGER = "the requester’s manager";

export const addressOf = ({ kind, name }: Target) => `${kind}s/${encodeURIComponent(name)}/`;

export const partName = (path: string) => humanize(parsePath(path)?.keys.at(-1) ?? "The whole call");

export function conditionInWords(condition: Condition, isInner = false): string {
  const comparison = asComparison(condition);
  if (!comparison) {
    const parts = (condition.all ?? condition.any ?? []).map((part) => conditionInWords(part, true));
    const joined = parts.join(condition.all ? " and " : " or ");
    return isInner && parts.length > 1 ? `(${joined})` : joined;
  }
  const { path = "", verb = "equals", value, valuePath } = comparison;
  const other = valuePath ? partName(valuePath) : isNumber(value) ? asTyped(value) : `“${String(value)}”`;
  return `${partName(path)} ${verbWords(verb)}${takesValue(verb) ? ` ${other}` : ""}`;
}

export function ruleInWords({ when, approvers, count = 1, shown = [] }: Rule): string {
  const named = [
    ...(approvers?.groups ?? []),
    ...(approvers?.users ?? []).map(nameOf),
    ...(approvers?.manager ? [MANAGER] : []),
  ];
  const needs = Number(count) === 1 ? "an approval" : `the approvals of ${count} different people`;
  const card = shown.length ? `, on a card that showed ${showList(shown.map(partName))}` : "";
  const subject = when ? `When ${conditionInWords(when)}, a call` : "Every call that changes something";
  return `${subject} needs ${needs} from ${showList(named, "or") || "any reviewer"}${card}.`;
}

export function approvalsInWords({ approvals }: Schemas["RuleKept"], time: (at: string) => string): string {
  return approvals
    .map(
      ({ by, onBehalfOf, label, at }) =>
        `${nameOf(by)}${onBehalfOf ? ` for ${nameOf(onBehalfOf)}` : ""} at “${label}”, ${time(at)}`,
    )
    .join("; ");
}
