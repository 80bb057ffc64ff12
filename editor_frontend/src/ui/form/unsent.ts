/** What was typed and not sent stays in this browser, under its typist's name, until they send it or log out. */
import { isObject, parseJson, stringifyJson, type JsonObject } from "../../api/json";

const PREFIX = "flowstudio:unsent:";

export function ifStorageAllows<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/** A visitor has no name and cannot log out, so what is kept of theirs goes with the tab. */
const storageOf = (person: string) => (person ? localStorage : sessionStorage);

const keysFrom = (storage: () => Storage, start: string) =>
  ifStorageAllows(() => Object.keys(storage()).filter((key) => key.startsWith(start))) ?? [];

/** One person's start forms by the id of their flow, their cards, comments and tables by id, or what got no reply. */
export function unsent(person: string, kind: "start" | "card" | "comment" | "table" | "attempts") {
  const start = `${PREFIX}${kind}:${encodeURIComponent(person)}:`;
  const storage = () => storageOf(person);
  return {
    ids: () => keysFrom(storage, start).map((key) => key.slice(start.length)),
    read: (id: string) => {
      const kept = ifStorageAllows(() => parseJson(storage().getItem(start + id) ?? "null"));
      return isObject(kept) ? kept : undefined;
    },
    keep: (id: string, typed: JsonObject) => ifStorageAllows(() => storage().setItem(start + id, stringifyJson(typed))),
    forget: (id: string) => ifStorageAllows(() => storage().removeItem(start + id)),
  };
}

export function forgetAllUnsent(): void {
  for (const key of keysFrom(() => localStorage, PREFIX)) localStorage.removeItem(key);
}
