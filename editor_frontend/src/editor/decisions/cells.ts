// What the cells of a decision table say, and what is meant by the text that is typed in one.
import { type Json, isNumber, isObject } from "../../api/json";
import { takesValue, verbWords } from "../../flow/conditions";
import { type Rule, type TestColumn, placeOf } from "../../flow/decisions";
import { asTyped, plural, showMoney } from "../../flow/format";
import { templateWords } from "../../flow/labels";
import type { Spot } from "../../flow/model";
import { readMoney, readNumber } from "../../flow/numbers";
import { ownersOf } from "../../flow/places";
import { slotsOf, wholePath } from "../../flow/templates";
import type { ValueType } from "../checking";
import type { Editor } from "../context";
import { numberOrText } from "../settings/dataSchemas";
import { labelAt, typeAt } from "../values/offers";

const pathOf = ({ subject }: TestColumn) => (typeof subject === "string" ? wholePath(subject) : undefined);

export function cellType(editor: Editor, spot: Spot, column: TestColumn): ValueType {
  if (!takesValue(column.operator)) return { type: "choice", options: ["Yes"] };
  const type = typeAt(editor, spot, pathOf(column));
  return type.items ?? type;
}

/** Results that are all yes or no stay so. Any others are told by their looks. */
export function resultType(rules: Rule[]): ValueType {
  const results = rules.flatMap(({ result }) => (result === undefined ? [] : [result]));
  return { type: results.length && results.every((result) => typeof result === "boolean") ? "boolean" : "any" };
}

export function cellOf(rule: Rule, column: TestColumn): Json | undefined {
  const test = rule.when?.[placeOf(rule, column)];
  return test && (takesValue(column.operator) ? test.value : "Yes");
}

export function columnTitle(editor: Editor, spot: Spot, column: TestColumn): string {
  const path = pathOf(column);
  const subject = path ? labelAt(editor, spot, path) : cellWords(editor, spot, column.subject, { type: "any" }) || "…";
  return `${subject} ${verbWords(column.operator, typeAt(editor, spot, path).type)}`;
}

export const isPlain = (value: Json | undefined) =>
  typeof value === "string"
    ? !value.includes("\n") && slotsOf(value).length === 0
    : !isObject(value) && !Array.isArray(value);

export function cellText(value: Json | undefined, { type }: ValueType): string {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (isNumber(value)) return type === "number" ? asTyped(value) : String(value);
  return typeof value === "string" ? value : "";
}

export function cellWords({ flow, tools }: Editor, spot: Spot, value: Json | undefined, type: ValueType): string {
  if (isNumber(value) && type.currency) return showMoney(value, type.currency);
  if (typeof value === "string") return templateWords(flow, value, ownersOf(flow, spot.step), tools);
  if (Array.isArray(value)) return plural(value.length, "item");
  return isObject(value) ? plural(Object.keys(value).length, "named value") : cellText(value, type);
}

export const choicesOf = ({ type, options }: ValueType) =>
  type === "boolean" ? ["Yes", "No"] : (options ?? undefined);

/** Text that does not fit is kept as it is, and the checker says what is wrong with it. */
export function readCell(typed: string, type: ValueType): Json | undefined {
  const text = typed.trim();
  if (!text) return undefined;
  const choice = choicesOf(type)?.find((option) => option.toLowerCase() === text.toLowerCase());
  if (type.type === "boolean") return choice ? choice === "Yes" : text;
  if (type.type === "number") return (type.currency ? readMoney : readNumber)(text) ?? text;
  return type.type === "any" ? numberOrText(text) : (choice ?? text);
}
