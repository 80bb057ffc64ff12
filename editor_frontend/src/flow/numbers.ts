// Numbers as an author types them, in her own locale. No digit passes through a float.
import { type JsonNumber, parseNumber } from "../api/json";
import { LOCALE, decimalMark } from "./format";

export function readNumber(typed: string, locale = LOCALE): JsonNumber | undefined {
  const [whole = "", fraction = "", ...rest] = typed.trim().split(decimalMark(locale));
  const [, sign = "", digits = ""] = /^(-?)(.*)$/s.exec(whole) ?? [];
  const isGrouped = /^[1-9]\d{0,2}([.,'’\s]\d{3})+$/.test(digits);
  if (rest.length > 0 || !(digits || fraction) || !(isGrouped || /^\d*$/.test(digits)) || !/^\d*$/.test(fraction))
    return undefined;
  const bare = digits.replace(/\D/g, "").replace(/^0+/, "") || "0";
  return parseNumber(`${sign}${bare}${fraction && `.${fraction}`}`);
}

/** Also takes a currency sign, and the other decimal mark where the amount makes no sense with the locale's own. */
export function readMoney(typed: string, locale = LOCALE): JsonNumber | undefined {
  const amount = typed.replace(/^\s*(?:[A-Z]{0,2}\p{Sc}|[A-Z]{3})|(?:\p{Sc}|[A-Z]{3})\s*$/u, "");
  // “50¢” is not fifty.
  if (typed.includes("¢")) return undefined;
  return readNumber(amount, locale) ?? readNumber(amount, "en") ?? readNumber(amount, "de");
}

/** Moves the decimal point right by `places`, or left if it is negative. */
export function shiftPoint(number: JsonNumber, places: number): JsonNumber {
  const [, sign, whole = "", fraction = ""] = /^(-?)(\d+)(?:\.(\d+))?$/.exec(String(number)) ?? [];
  if (sign === undefined) return Number(number) * 10 ** places;
  const room = "0".repeat(Math.abs(places));
  const digits = room + whole + fraction + room;
  const point = room.length + whole.length + places;
  return readNumber(`${sign}${digits.slice(0, point) || "0"}.${digits.slice(point).replace(/0+$/, "")}`, "en") ?? 0;
}
