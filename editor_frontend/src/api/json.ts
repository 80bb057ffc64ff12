/** The one JSON codec. A number that JavaScript would round or respell keeps its digits, and keys keep their order. */

export type Json = null | boolean | string | JsonNumber | Json[] | JsonObject;
export type JsonNumber = number | ExactNumber;
export interface JsonObject {
  [key: string]: Json;
}

// Exact numbers and whole-number keys pass through the native parser as strings that begin with this, which no data can guess.
const MARK = `exact-${crypto.getRandomValues(new Uint32Array(4)).join("-")}:`;
const MARKED = new RegExp(`"${MARK}([^"]*)"`, "g");
// Matching a whole string at once would overflow the regular expression's stack on a long one.
const TOKEN = /\\.|"\d+"\s*:|"|-?\d[\d.eE+-]*/g;
const MAY_NEED_MARKS = /\d[.eE][\d+-]|\d{16}|-0|"\d+"\s*:/;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** Such as 9007199254740993 or 250.10. `String(n)` gives its digits, `Number(n)` the nearest float. */
export class ExactNumber {
  readonly digits: string;

  constructor(digits: string) {
    this.digits = digits;
  }

  toString(): string {
    return this.digits;
  }

  toJSON(): string {
    return MARK + this.digits;
  }
}

const survivesAsFloat = (digits: string) => String(Number(digits)) === digits;

/** The number that the text spells in JSON's notation, if it spells one. */
export function parseNumber(text: string): JsonNumber | undefined {
  if (!NUMBER.test(text)) return undefined;
  return survivesAsFloat(text) ? Number(text) : new ExactNumber(text);
}

/** As `Object.fromEntries`, which would move keys such as "2024" to the front. Spreading the result still does. */
export function objectFrom<T>(entries: (readonly [string, T])[]): Record<string, T> {
  const object = Object.fromEntries(entries);
  if (!entries.some(([key]) => /^\d+$/.test(key))) return object;
  const keys = [...new Set(entries.map(([key]) => key))];
  return new Proxy(Object.freeze(object), { ownKeys: () => keys });
}

const unmarked = (text: string) => (text.startsWith(MARK) ? text.slice(MARK.length) : text);

function revive(_key: string, value: unknown): unknown {
  if (typeof value === "string") return value.startsWith(MARK) ? new ExactNumber(unmarked(value)) : value;
  if (!isObject(value) || !Object.keys(value).some((key) => key.startsWith(MARK))) return value;
  return objectFrom(Object.entries(value).map(([key, part]) => [unmarked(key), part]));
}

export function parseJson(text: string): Json {
  const plain = JSON.parse(text) as Json;
  if (!MAY_NEED_MARKS.test(text)) return plain;
  let inString = false;
  const marked = text.replace(TOKEN, (token) => {
    if (token.endsWith(":")) return `"${MARK}${token.slice(1)}`;
    if (token === '"') inString = !inString;
    return inString || token === '"' || survivesAsFloat(token) ? token : `"${MARK}${token}"`;
  });
  return marked.length === text.length ? plain : (JSON.parse(marked, revive) as Json);
}

export function stringifyJson(value: unknown, indent?: number): string {
  return JSON.stringify(value ?? null, null, indent).replace(MARKED, "$1");
}

export function isNumber(value: unknown): value is JsonNumber {
  return typeof value === "number" || value instanceof ExactNumber;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

/** Reads a key that a user chose, which may be "constructor" or "toString". */
export function own<T>(object: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}
