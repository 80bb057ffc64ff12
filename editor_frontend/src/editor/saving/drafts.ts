// Unsaved edits, kept in the browser for each person and flow. The tab's own copy comes first on a
// reload, so that two tabs do not swap drafts; the lasting copy outlives a closed tab or a crash.
import { type Json, isObject, parseJson, stringifyJson } from "../../api/json";
import type { Flow } from "../../flow/model";
import { readFlow, writeFlow } from "../../flow/reading";
import { weakMemoize } from "../../flow/memoize";

/** The saved version that a draft started from. */
export interface Base {
  version: number;
  flow: Flow;
}

/** A save that got no reply, and so may have been stored. */
export interface Attempt {
  flow: Flow;
  /** As it was sent, with its step limit worked out. */
  definition: Json;
  note?: string;
}

export interface Draft {
  base: Base;
  flow: Flow;
  attempts: Attempt[];
}

const textOf = weakMemoize((flow: Flow) => stringifyJson(writeFlow(flow)));

export class DraftStore {
  private readonly key: string;

  constructor(user: string, flowId: string) {
    this.key = `flowstudio.draft ${stringifyJson([user, flowId])}`;
  }

  load(): Draft | undefined {
    try {
      const text = sessionStorage.getItem(this.key) ?? localStorage.getItem(this.key);
      const stored = parseJson(text ?? "null");
      if (text === null || !isObject(stored) || typeof stored.version !== "number") return undefined;
      sessionStorage.setItem(this.key, text);
      const attempts = (Array.isArray(stored.attempts) ? stored.attempts : []).filter(isObject).map((attempt) => ({
        flow: readFlow(attempt.flow),
        definition: attempt.definition ?? null,
        note: typeof attempt.note === "string" ? attempt.note : undefined,
      }));
      return { attempts, base: { version: stored.version, flow: readFlow(stored.base) }, flow: readFlow(stored.flow) };
    } catch {
      return undefined; // storage is switched off, or holds something else
    }
  }

  /** Without a draft, forgets this tab's. False if the browser has no room for it. */
  keep(draft: Draft | undefined): boolean {
    try {
      if (draft) {
        const attempts = stringifyJson(
          draft.attempts.map((attempt) => ({ ...attempt, flow: writeFlow(attempt.flow) })),
        );
        const text = `{"version":${draft.base.version},"base":${textOf(draft.base.flow)},"flow":${textOf(draft.flow)},"attempts":${attempts}}`;
        localStorage.setItem(this.key, text);
        sessionStorage.setItem(this.key, text);
      } else if (sessionStorage.getItem(this.key) !== null) {
        if (localStorage.getItem(this.key) === sessionStorage.getItem(this.key)) localStorage.removeItem(this.key);
        sessionStorage.removeItem(this.key);
      }
      return true;
    } catch {
      return !draft;
    }
  }
}
