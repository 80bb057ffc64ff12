/** An agent or team being edited. Unsaved edits are kept in the browser, so they outlive a reload. */
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ApiError } from "../api/client";
import { isObject, parseJson, stringifyJson, type Json, type JsonObject } from "../api/json";
import type { Fault } from "../api/language";
import { useMe } from "../api/people";
import { invalidate } from "../api/queries";
import type { AgentOrTeam, SavedVersion } from "../api/schema";
import { same } from "../flow/tree";
import { ifStorageAllows } from "../ui/form/unsent";
import type { Kind } from "./kinds";

interface Draft {
  baseVersion: number;
  definition: JsonObject;
}

function load(key: string): Draft | undefined {
  const found = ifStorageAllows(() => parseJson(localStorage.getItem(key) ?? "null"));
  if (!isObject(found) || !isObject(found.definition) || typeof found.baseVersion !== "number") return undefined;
  return { baseVersion: found.baseVersion, definition: found.definition };
}

/** If storage is full or switched off, the page still says that there are unsaved changes. */
const keep = (key: string, draft: Draft | undefined) =>
  ifStorageAllows(() => (draft ? localStorage.setItem(key, stringifyJson(draft)) : localStorage.removeItem(key)));

const unnumbered = (definition: Json): JsonObject =>
  Object.fromEntries(Object.entries(isObject(definition) ? definition : {}).filter(([key]) => key !== "version"));

export function useEditing(kind: Kind, saved: AgentOrTeam) {
  const key = `flowstudio.${kind} ${stringifyJson([useMe().name, saved.id])}`;
  const [draft, setDraft] = useState(() => load(key));
  const [faults, setFaults] = useState<Fault[]>([]);
  const newest = unnumbered(saved.definition);
  const definition = draft?.definition ?? newest;
  const isDirty = !same(definition, newest);
  const update = (next: Draft | undefined) => {
    keep(key, next);
    setDraft(next);
  };
  const refresh = () => invalidate([kind]);

  const saving = useMutation({
    async mutationFn(sent: Draft) {
      try {
        const result = await api.post<SavedVersion>(`${kind}s/${saved.id}/versions/`, sent).catch((error: unknown) => {
          // The same save was stored before, and its reply was lost.
          if (error instanceof ApiError && typeof error.problem.savedAs === "number")
            return { version: error.problem.savedAs, faults };
          throw error;
        });
        await refresh();
        // What was typed meanwhile stays, on top of the new version.
        setDraft((now) => {
          const next =
            now && !same(now.definition, sent.definition) ? { ...now, baseVersion: result.version } : undefined;
          keep(key, next);
          return next;
        });
        setFaults(result.faults);
        return result;
      } catch (error) {
        if (error instanceof ApiError && error.status === 409) await refresh();
        throw error;
      }
    },
  });
  const baseVersion = isDirty && draft ? draft.baseVersion : saved.newestVersion;
  return {
    definition,
    isDirty,
    faults,
    setFaults,
    refresh,
    isSaving: saving.isPending,
    /** Someone else has saved since these edits began. */
    isOvertaken: baseVersion !== saved.newestVersion && !saving.isPending,
    change: (next: JsonObject) => update(same(next, newest) ? undefined : { baseVersion, definition: next }),
    discard: () => update(undefined),
    keepMine: () => update({ baseVersion: saved.newestVersion, definition }),
    /** Gives the number of the version that holds what is on the page. */
    save: async () => (isDirty ? (await saving.mutateAsync({ definition, baseVersion })).version : saved.newestVersion),
    restore: (old: Json) => update({ baseVersion: saved.newestVersion, definition: unnumbered(old) }),
  };
}

export type Editing = ReturnType<typeof useEditing>;
