/** What was typed and not sent outlives a reload or an expired login, until the tab closes or its typist logs out. */
import { isObject, parseJson, stringifyJson, type JsonObject } from "../../api/json";

const PREFIX = "flowstudio:unsent:";

export function ifStorageAllows<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

const keysFrom = (start: string) =>
  ifStorageAllows(() => Object.keys(sessionStorage).filter((key) => key.startsWith(start))) ?? [];

/** One person's start forms by the id of their flow, their cards by id, or what they sent without getting a reply. */
export function unsent(person: string, kind: "start" | "card" | "attempts") {
  const start = `${PREFIX}${kind}:${encodeURIComponent(person)}:`;
  return {
    ids: () => keysFrom(start).map((key) => key.slice(start.length)),
    read: (id: string) => {
      const kept = ifStorageAllows(() => parseJson(sessionStorage.getItem(start + id) ?? "null"));
      return isObject(kept) ? kept : undefined;
    },
    keep: (id: string, typed: JsonObject) =>
      ifStorageAllows(() => sessionStorage.setItem(start + id, stringifyJson(typed))),
    forget: (id: string) => ifStorageAllows(() => sessionStorage.removeItem(start + id)),
  };
}

export function forgetAllUnsent(): void {
  for (const key of keysFrom(PREFIX)) sessionStorage.removeItem(key);
}
