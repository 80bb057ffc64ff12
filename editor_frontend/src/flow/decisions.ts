// A decision table as a grid: a column for each value and comparison, a row for each rule. An empty cell asks nothing.
import type { Json } from "../api/json";
import { type Verb, takesValue } from "./conditions";
import { isList, isTree, same } from "./tree";

export interface RuleTest {
  subject?: Json;
  operator?: Verb;
  value?: Json;
}

export interface Rule {
  when?: RuleTest[];
  result?: Json;
}

export interface TestColumn {
  subject: Json | undefined;
  operator: Verb;
  /** A rule may make the same comparison more than once, and each has its own column. */
  repeat: number;
}

/** False where some part is a value of the flow, so that there are no rows or cells to draw. */
export const areRules = (value: unknown): value is Rule[] =>
  isList(value) &&
  value.every((rule) => isTree(rule) && isList(rule.when ?? []) && ((rule as Rule).when ?? []).every(isTree));

const belongs = (test: RuleTest, { subject, operator }: Omit<TestColumn, "repeat">) =>
  same(test.subject, subject) && (test.operator ?? "equals") === operator;

/** Where in the rule's conditions this column's is, or -1. */
export function placeOf({ when = [] }: Rule, column: TestColumn): number {
  return when.flatMap((test, index) => (belongs(test, column) ? [index] : []))[column.repeat] ?? -1;
}

/** The `known` columns keep their places, also while all their cells are empty. */
export function columnsOf(rules: Rule[], known: TestColumn[] = []): TestColumn[] {
  const columns = [...known];
  for (const { when = [] } of rules) {
    for (const [index, test] of when.entries()) {
      const asked = { subject: test.subject, operator: test.operator ?? "equals" };
      const column = { ...asked, repeat: when.slice(0, index).filter((earlier) => belongs(earlier, asked)).length };
      if (!columns.some((other) => same(other, column))) columns.push(column);
    }
  }
  return columns;
}

/** Undefined empties the cell. */
export function withCell(rule: Rule, column: TestColumn, value: Json | undefined): Rule {
  const { when = [] } = rule;
  const place = placeOf(rule, column);
  if (value === undefined) return place < 0 ? rule : { ...rule, when: when.toSpliced(place, 1) };
  const { subject, operator } = column;
  const test = { ...(subject !== undefined && { subject }), operator, ...(takesValue(operator) && { value }) };
  if (place >= 0) return { ...rule, when: when.with(place, test) };
  // Conditions are tried in order, and "has a value" must come before the comparison that needs one.
  return { ...rule, when: takesValue(operator) ? [...when, test] : [test, ...when] };
}

export function withResult({ result, ...rule }: Rule, value: Json | undefined): Rule {
  return value === undefined ? rule : { ...rule, result: value };
}

export const isEmptyRule = ({ when = [], result }: Rule) => when.length === 0 && result === undefined;
