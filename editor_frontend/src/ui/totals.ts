/** The totals beneath a table. They are only shown: a flow that needs a total calculates it. */
import { isNumber, isObject, own, parseNumber, type Json, type JsonNumber } from "../api/json";
import type { NamedShape, Shape } from "../flow/shape";

/**
 * Unless the author has said which, it is the last calculated amount, or else money that is the only number.
 * A price that stands beside a quantity is never added up.
 */
export function totalledColumns(row: Shape | null | undefined): NamedShape[] {
  const numbers = row?.fields?.filter(({ type }) => type === "number") ?? [];
  const chosen = numbers.filter(({ total }) => total);
  if (chosen.length) return chosen;
  const calculated = numbers.filter(({ calculate }) => calculate);
  const [only] = numbers.length === 1 ? numbers.filter(({ currency }) => currency) : [];
  const usual = calculated.findLast(({ currency }) => currency) ?? calculated.at(-1) ?? only;
  return usual && usual.total !== false ? [usual] : [];
}

/** Exact. Undefined if the column holds anything but plain numbers and gaps. */
export function columnTotal(rows: Json[], column: string): JsonNumber | undefined {
  const cells = rows.map((row) => (isObject(row) ? own(row, column) : null)).filter((cell) => cell != null);
  const numbers = cells.map((cell) => isNumber(cell) && /^(-?\d+)(?:\.(\d+))?$/.exec(String(cell)));
  const parts = numbers.flatMap((found) => (found ? [{ whole: found[1] ?? "", fraction: found[2] ?? "" }] : []));
  if (parts.length < cells.length) return undefined;
  const places = parts.reduce((most, { fraction }) => Math.max(most, fraction.length), 0);
  const sum = parts.reduce((total, { whole, fraction }) => total + BigInt(whole + fraction.padEnd(places, "0")), 0n);
  const digits = String(sum < 0n ? -sum : sum).padStart(places + 1, "0");
  const point = digits.length - places;
  return parseNumber(`${sum < 0n ? "-" : ""}${digits.slice(0, point)}${places ? "." : ""}${digits.slice(point)}`);
}
