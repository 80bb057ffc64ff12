// The kinds of value that a field or a table's column can hold, as an author chooses among them.
import { LOCALE } from "./format";
import type { Field, FieldType } from "./model";

export const TYPE_WORDS: Record<FieldType | "any" | "money", string> = {
  text: "Text",
  number: "Number",
  money: "Money",
  boolean: "Yes or no",
  date: "Date",
  choice: "Choice",
  file: "File",
  person: "Person",
  list: "List",
  object: "Group",
  any: "Anything",
};

/** What a table's key column can be. */
export const KEY_TYPES = ["text", "number", "date", "choice", "person"];

export const TEXT_FORMATS: [format: Field["format"], words: string][] = [
  [undefined, "Any text"],
  ["long", "Long text"],
  ["email", "Email address"],
  ["phone", "Phone number"],
  ["url", "Web address"],
  ["iban", "Bank account (IBAN)"],
];

const CURRENCY_NAMES = new Intl.DisplayNames(LOCALE, { type: "currency" });
export const CURRENCIES = Intl.supportedValuesOf("currency").map((code): [code: string, words: string] => [
  code,
  `${code} · ${CURRENCY_NAMES.of(code)}`,
]);
const HOME_CURRENCIES: Record<string, string> = {
  US: "USD",
  GB: "GBP",
  CA: "CAD",
  AU: "AUD",
  CH: "CHF",
  IN: "INR",
  JP: "JPY",
};

export const homeCurrency = () => HOME_CURRENCIES[new Intl.Locale(LOCALE).region ?? ""] ?? "EUR";
