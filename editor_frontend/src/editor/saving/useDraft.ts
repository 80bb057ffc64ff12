import { notifications } from "@mantine/notifications";
import { useCallback, useEffect, useMemo, useState } from "react";
import { type Edit, applyEdit } from "../../flow/edits";
import { record, redo, startHistory, undo } from "../../flow/history";
import type { Flow } from "../../flow/model";
import { same } from "../../flow/tree";
import type { Attempt, Base, DraftStore } from "./drafts";

const NO_ROOM = "This browser cannot keep your unsaved changes. Save before you leave the page.";

/** The flow being edited. Without a store nothing can be changed. */
export function useDraft(newest: Base, store: DraftStore | undefined) {
  const [found] = useState(() => {
    const draft = store?.load();
    return draft && (draft.attempts.length > 0 || !same(draft.flow, newest.flow)) ? draft : undefined;
  });
  const [base, setBaseVersion] = useState(found?.base ?? newest);
  const [attempts, setAttempts] = useState<Attempt[]>(found?.attempts ?? []);
  const setBase = (saved: Base) => {
    setBaseVersion(saved);
    setAttempts([]);
  };
  const [history, setHistory] = useState(() => startHistory(found?.flow ?? newest.flow));
  const { flow } = history;
  const isDirty = useMemo(() => !same(flow, base.flow), [flow, base]);
  // A tab that only shows a draft leaves the stored one alone: another tab may be at work on it.
  const isIdle =
    flow === found?.flow && base === found.base && attempts === found.attempts && history.future.length === 0;

  useEffect(() => {
    if (isIdle || !store || store.keep(isDirty || attempts.length > 0 ? { base, flow, attempts } : undefined)) return;
    const warn = (event: Event) => event.preventDefault();
    notifications.show({ id: "no-room", message: NO_ROOM, color: "red" });
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [store, base, flow, attempts, isDirty, isIdle]);

  const apply = useCallback(
    (edits: Edit[], group?: string) => store && setHistory((old) => record(old, edits, group)),
    [store],
  );
  /** Becomes part of the last edit, and is undone with it. */
  const amend = useCallback(
    (edits: Edit[]) => store && setHistory((old) => ({ ...old, flow: edits.reduce(applyEdit, old.flow) })),
    [store],
  );
  return {
    flow,
    base,
    isDirty,
    wasRestored: found !== undefined && base === found.base && isDirty,
    apply,
    amend,
    setBase,
    attempts,
    setAttempts,
    /** Also clears the history: undoing past this point would remove a colleague's changes. */
    rebase: (onto: Base, merged: Flow) => {
      setBase(onto);
      setHistory(startHistory(merged));
    },
    undo: history.past.length ? () => setHistory(undo) : undefined,
    redo: history.future.length ? () => setHistory(redo) : undefined,
  };
}

export type DraftState = ReturnType<typeof useDraft>;
