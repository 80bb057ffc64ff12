/** Ties the inputs of a form to the keys of a definition, which may hold anything if a program saved it. */
import { isNumber, isObject, own, type Json, type JsonNumber, type JsonObject } from "../api/json";
import type { Fault } from "../api/language";

type Values = Record<string, Json | undefined>;

export function bind(value: Json | undefined, faults: Fault[], onChange: (next: JsonObject) => void, at = ""): Binding {
  const object = isObject(value) ? value : {};
  const set = (values: Values) => {
    const entries = Object.entries({ ...object, ...values }).filter(([, part]) => part !== undefined);
    onChange(Object.fromEntries(entries) as JsonObject);
  };
  const error = (key: string) =>
    faults
      .filter((fault) => `${fault.at}/`.startsWith(`${at}/${key}/`))
      .map((fault) => fault.message)
      .join(" ") || undefined;
  const textOf = (key: string) => {
    const found = own(object, key);
    return typeof found === "string" ? found : undefined;
  };
  const listOf = (key: string): Json[] | undefined => {
    const found = own(object, key);
    return Array.isArray(found) ? found : undefined;
  };
  return {
    set,
    textOf,
    listOf,
    text: (key: string) => ({
      value: textOf(key) ?? "",
      error: error(key),
      onChange: (event: { currentTarget: { value: string } }) => set({ [key]: event.currentTarget.value || undefined }),
    }),
    choice: (key: string) => ({
      value: textOf(key),
      error: error(key),
      onChange: (next: string | undefined) => set({ [key]: next }),
    }),
    number: (key: string) => {
      const found = own(object, key);
      return {
        value: isNumber(found) ? found : undefined,
        error: error(key),
        onChange: (next: JsonNumber | undefined) => set({ [key]: next }),
      };
    },
    names: (key: string) => ({
      value: listOf(key)?.filter((item) => typeof item === "string") ?? [],
      error: error(key),
      onChange: (next: string[]) => set({ [key]: next.length ? next : undefined }),
    }),
    /** An object inside. It is left out once it is empty. */
    part: (key: string) =>
      bind(
        own(object, key),
        faults,
        (next) => set({ [key]: Object.keys(next).length ? next : undefined }),
        `${at}/${key}`,
      ),
    item: (key: string, index: number) => {
      const items = listOf(key) ?? [];
      return bind(items[index], faults, (next) => set({ [key]: items.with(index, next) }), `${at}/${key}/${index}`);
    },
  };
}

interface Bound<Value, Change = Value> {
  value: Value;
  error: string | undefined;
  onChange: (next: Change) => void;
}

export interface Binding {
  set: (values: Values) => void;
  textOf: (key: string) => string | undefined;
  listOf: (key: string) => Json[] | undefined;
  text: (key: string) => Bound<string, { currentTarget: { value: string } }>;
  choice: (key: string) => Bound<string | undefined>;
  number: (key: string) => Bound<JsonNumber | undefined>;
  names: (key: string) => Bound<string[]>;
  part: (key: string) => Binding;
  item: (key: string, index: number) => Binding;
}
