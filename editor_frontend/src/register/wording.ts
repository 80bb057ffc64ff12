import { isNumber, own, type Json, type JsonNumber } from "../api/json";
import { verbWords } from "../flow/conditions";
import { humanize, LOCALE, showDate, showMoney } from "../flow/format";
import { nameOf } from "../ui/names";
import { STATUSES, type Column, type Filter, type Operator } from "./register";

const MOST_DECIMALS = 20;

/** A total, with every digit that it has. */
export function showAmount(amount: JsonNumber, { currency }: Column): string {
  if (currency) return showMoney(amount, currency);
  const digits = String(amount);
  if (!new RegExp(`^-?\\d{1,300}(\\.\\d{1,${MOST_DECIMALS}})?$`).test(digits)) return digits;
  const format = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: MOST_DECIMALS });
  return format.format(digits as Intl.StringNumericLiteral);
}

function showPeriod(period: string): string {
  if (!/^\d{4}-\d\d$/.test(period)) return showDate(period);
  return new Date(period).toLocaleDateString(LOCALE, { year: "numeric", month: "long", timeZone: "UTC" });
}

/** A filter's value, or what a group has in common. */
export function valueInWords(value: Json | undefined, column: Column): string {
  if (value == null) return "Not given";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (isNumber(value)) return column.currency ? showMoney(value, column.currency) : String(value);
  if (typeof value !== "string")
    return Object.values(value)
      .map((part) => valueInWords(part, column))
      .join(", ");
  if (column.key === "$status") return own<string>(STATUSES, value) ?? value;
  if (column.type === "person") return nameOf(value);
  if (column.key === "$outcome") return humanize(value);
  return column.type === "date" ? showPeriod(value) : value;
}

export const needsValue = (operator: Operator) => operator !== "exists" && operator !== "absent";

export function operatorsFor({ type }: Column): Operator[] {
  const given: Operator[] = ["exists", "absent"];
  if (type === "file") return given;
  if (type === "list") return ["contains", ...given];
  if (type === "boolean") return ["equals", ...given];
  if (type === "number" || type === "date")
    return ["at-least", "at-most", "greater-than", "less-than", "equals", "not-equals", ...given];
  if (type === "person") return ["equals", "not-equals", "contains", ...given];
  return type === "choice" ? ["equals", "not-equals", ...given] : ["contains", "equals", "not-equals", ...given];
}

export function filterInWords({ operator, value }: Filter, column: Column | undefined): string {
  if (!column) return "A column that is gone";
  const start = `${column.label} ${verbWords(operator, column.type)}`;
  return needsValue(operator) ? `${start} ${valueInWords(value, column)}` : start;
}
