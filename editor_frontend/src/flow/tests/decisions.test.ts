import { expect, it } from "vitest";
import { type Rule, areRules, columnsOf, placeOf, withCell } from "../decisions";

const AMOUNT = "{{$.amount}}";
const not = (value: string) => ({ subject: "{{$.kind}}", operator: "not-equals" as const, value });
const RULES: Rule[] = [
  { when: [{ subject: AMOUNT, operator: "at-least", value: 500 }, not("meals"), not("travel")], result: "board" },
  { when: [not("rent"), { subject: AMOUNT, value: 5 }], result: "manager" },
];

it("every condition of every rule has a cell of its own", () => {
  const cells = RULES.map((rule) => columnsOf(RULES).map((column) => rule.when?.[placeOf(rule, column)]?.value));
  expect(cells).toEqual([
    [500, "meals", "travel", undefined],
    [undefined, "rent", undefined, 5],
  ]);
});

it("a column keeps its place while it is empty", () => {
  const known = columnsOf(RULES);
  const emptied = RULES.map((rule) => withCell(rule, known[0]!, undefined));
  expect(emptied[0]?.when).toEqual([not("meals"), not("travel")]);
  expect(columnsOf(emptied, known)).toEqual(known);
});

it("“has a value” is tried before the comparison that needs the value", () => {
  const rule = withCell(RULES[0]!, { subject: AMOUNT, operator: "exists", repeat: 0 }, true);
  expect(rule.when?.[0]).toEqual({ subject: AMOUNT, operator: "exists" });
});

it("rules that come from a value have no grid", () => {
  expect([RULES, "{{$.rules}}", [{ when: "{{$.tests}}" }]].map(areRules)).toEqual([true, false, false]);
});
