import { expect, test } from "vitest";
import { ExactNumber } from "../api/json";
import { freeDraft, freeValue, readTyped } from "./form/freeValue";
import { asTyped, humanize, moneyAsTyped, showDuration, showMoney, showRelative, showTime } from "../flow/format";

test.each([
  ["1200.5", "EUR", "€1,200.50"],
  ["0.005", "USD", "$0.005"],
  ["9007199254740993.10", "EUR", "€9,007,199,254,740,993.10"],
  ["1500", "JPY", "¥1,500"],
  ["1E+400", "EUR", "1E+400 EUR"],
  ["5", "euro", "5 euro"],
])("%s %s is shown unrounded", (digits, currency, shown) => {
  expect(showMoney(new ExactNumber(digits), currency, "en")).toBe(shown);
});

test.each([
  ["1200.5", "EUR", "en", "1200.50"],
  ["-1200", "EUR", "de", "-1200,00"],
  ["0.005", "USD", "en", "0.005"],
  ["1500", "JPY", "en", "1500"],
  ["1E+400", "EUR", "en", "1E+400"],
  ["5", "euro", "en", "5"],
])("%s %s is put in a field with its currency's decimals, unrounded", (digits, currency, locale, typed) => {
  expect(moneyAsTyped(new ExactNumber(digits), currency, locale)).toBe(typed);
});

test.each([
  [172_800_000, "2 days"],
  [5_400_000, "1 hour 30 minutes"],
  [86_460_000, "1 day"],
  [250, "250 ms"],
])("%d ms are %s", (ms, shown) => {
  expect(showDuration(ms)).toBe(shown);
});

test("a time is told from now", () => {
  const now = Date.parse("2027-01-10T12:00:00Z");
  const times = ["2027-01-10T11:55:00Z", "2027-01-12T12:00:00Z", "2027-01-10T12:00:03Z"];
  expect(times.map((at) => showRelative(at, now))).toEqual(["5 minutes ago", "in 2 days", "just now"]);
});

test("keys read as words", () => {
  expect(["dueDate", "due_date", "IBAN", "Amount (EUR)"].map(humanize)).toEqual([
    "Due date",
    "Due date",
    "IBAN",
    "Amount (EUR)",
  ]);
});

test("a number reads back as it was shown, and a thousands separator is never guessed at", () => {
  const price = new ExactNumber("1.200");
  expect(readTyped(asTyped(price, "de"), "de")).toEqual(price);
  expect([readTyped("1.200", "de"), readTyped("1,200", "en")]).toEqual([undefined, undefined]);
});

test("a value of no declared type survives being edited, and two parts cannot share a name", () => {
  const value = { code: "007", sum: new ExactNumber("250.10"), lines: [true, null, { ok: false }] };
  const draft = freeDraft(value);
  expect(freeValue(draft)).toEqual(value);
  expect(freeValue({ ...draft, parts: [...draft.parts, freeDraft("x", "code")] })).toBeUndefined();
});

test("a time names its zone, unless the page has given one", () => {
  const at = "2027-03-01T20:00:00.000Z";
  const own = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  expect(showTime(at).length).toBeGreaterThan(showTime(at, own).length);
});
