/** What was typed into a start form outlives a reload or a new login, for as long as the tab is open. */
import { isObject, parseJson, stringifyJson, type JsonObject } from "../api/json";

function ifStorageAllows<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

export function unsentInput(person: string, flowId: string) {
  const key = `flowstudio:start:${flowId}:${person}`;
  return {
    read: () => {
      const kept = ifStorageAllows(() => parseJson(sessionStorage.getItem(key) ?? "null"));
      return isObject(kept) ? kept : undefined;
    },
    keep: (input: JsonObject) => ifStorageAllows(() => sessionStorage.setItem(key, stringifyJson(input))),
    forget: () => ifStorageAllows(() => sessionStorage.removeItem(key)),
  };
}
