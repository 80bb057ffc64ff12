/** Numbers, money, time and names, as people read them. */
import { ExactNumber, type JsonNumber } from "../api/json";

function browserLocale(): string {
  try {
    return new Intl.Locale(navigator.language).baseName;
  } catch {
    return "en"; // some systems report a name such as "en-US@posix"
  }
}

/** Sent with every form, so that the server reads "1.200" as its typist meant it. */
export const LOCALE = browserLocale();

const MOST_DECIMALS = 20;
const CURRENCY = /^[A-Z]{3}$/;

/** Never rounds: a reviewer approves the amount that will be paid. */
export function showMoney(amount: JsonNumber, currency: string, locale = LOCALE): string {
  const digits = String(amount);
  const fits = new RegExp(`^-?\\d{1,300}(\\.\\d{1,${MOST_DECIMALS}})?$`).test(digits);
  if (!fits || !CURRENCY.test(currency)) return `${digits} ${currency}`;
  const format = new Intl.NumberFormat(locale, { style: "currency", currency, maximumFractionDigits: MOST_DECIMALS });
  return format.format(digits as Intl.StringNumericLiteral);
}

/** What steps cost is counted in hundredths of no stated currency. */
export function showCost(minorUnits: JsonNumber): string {
  return (Number(minorUnits) / 100).toLocaleString(LOCALE, { minimumFractionDigits: 2, maximumFractionDigits: 6 });
}

export const decimalMark = (locale: string): string =>
  new Intl.NumberFormat(locale).formatToParts(1.5).find((part) => part.type === "decimal")?.value ?? ".";

/** A number as someone in that locale would type it, so that editing it keeps its meaning. */
export const asTyped = (number: JsonNumber, locale = LOCALE): string =>
  String(number).replace(".", decimalMark(locale));

/** As `asTyped`, with at least the decimals that the currency has. */
export function moneyAsTyped(amount: JsonNumber, currency: string, locale = LOCALE): string {
  const [, whole, decimals = ""] = /^(-?\d+)(?:\.(\d+))?$/.exec(String(amount)) ?? [];
  if (!whole || !CURRENCY.test(currency)) return asTyped(amount, locale);
  const format = new Intl.NumberFormat(locale, { style: "currency", currency });
  const padded = decimals.padEnd(format.resolvedOptions().minimumFractionDigits ?? 0, "0");
  return padded ? asTyped(new ExactNumber(`${whole}.${padded}`), locale) : whole;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString(LOCALE)} ${count === 1 ? one : many}`;
}

export function showList(items: string[], joiner: "and" | "or" = "and"): string {
  return new Intl.ListFormat("en-GB", { type: joiner === "or" ? "disjunction" : "conjunction" }).format(items);
}

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
  ["second", 1_000],
] as const;

/** Its two largest units: "2 days", "1 hour 30 minutes". */
export function showDuration(ms: number): string {
  const largest = UNITS.findIndex(([, size]) => ms >= size);
  if (largest < 0) return ms > 0 ? `${Math.round(ms)} ms` : "no time";
  let left = ms;
  const parts = UNITS.slice(largest, largest + 2).flatMap(([unit, size]) => {
    const count = Math.floor(left / size);
    left -= count * size;
    return count ? [plural(count, unit)] : [];
  });
  return parts.join(" ");
}

// Made on first use: the first of them takes as long as drawing a page.
const formats: Partial<Record<string, Intl.DateTimeFormat>> = {};
const momentFormat = (timeZone?: string) =>
  (formats[`moment ${timeZone}`] ??= new Intl.DateTimeFormat(LOCALE, {
    dateStyle: "medium",
    timeStyle: timeZone ? "medium" : "long",
    timeZone,
  }));
const dayFormat = () => (formats.day ??= new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeZone: "UTC" }));

/** A page that gives a time zone names it once. Any other time is the browser's, and names its zone. */
export function showTime(iso: string, timeZone?: string): string {
  const moment = Date.parse(iso);
  return Number.isNaN(moment) ? iso : momentFormat(timeZone).format(moment);
}

export const isDay = (text: string) => /^\d{4}-\d\d-\d\d$/.test(text);

/** A day stays that day in every time zone, and a time with no zone is left as it is. */
export function showDate(iso: string, timeZone?: string): string {
  if (isDay(iso) && !Number.isNaN(Date.parse(iso))) return dayFormat().format(Date.parse(iso));
  return /(Z|[+-]\d\d:\d\d)$/.test(iso) ? showTime(iso, timeZone) : iso;
}

/** "5 minutes ago", "in 2 days". */
export function showRelative(iso: string, now: number): string {
  const ahead = Date.parse(iso) - now;
  const unit = UNITS.slice(0, 3).find(([, size]) => Math.abs(ahead) >= size);
  if (!unit) return ahead > 15_000 ? "in under a minute" : "just now";
  const span = plural(Math.round(Math.abs(ahead) / unit[1]), unit[0]);
  return ahead > 0 ? `in ${span}` : `${span} ago`;
}

export function showSize(bytes: number): string {
  if (bytes < 1_000) return plural(bytes, "byte");
  return bytes < 1_000_000 ? `${Math.round(bytes / 1_000)} kB` : `${(bytes / 1_000_000).toFixed(1)} MB`;
}

/** "dueDate" and "due_date" become "Due date". What already reads as words stays. */
export function humanize(key: string): string {
  const words = /\s/.test(key)
    ? key
    : key
        .replace(/(?<=\p{Ll})\p{Lu}(?=\p{Ll})/gu, (letter) => ` ${letter.toLowerCase()}`)
        .replace(/(?<=\p{L})[_-]+(?=[\p{L}\d])/gu, " ");
  return words.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
}

export const labelOf = (field: { name: string; label?: string | null }) => field.label || humanize(field.name);
