import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { ApiError, api, mayPass } from "../../api/client";
import { versionQuery } from "../../api/flows";
import type { JsonObject } from "../../api/json";
import { invalidate, queryClient } from "../../api/queries";
import type { SavedVersion, Version } from "../../api/schema";
import type { Flow } from "../../flow/model";
import { writeFlow } from "../../flow/reading";
import { limitIsAutomatic, withProposedLimit } from "../../flow/stepLimit";
import { plural, showList } from "../../flow/format";
import { same } from "../../flow/tree";
import { notifyDone, notifyFailure } from "../../ui/notify";
import { checkFlow } from "../checking";
import type { Attempt, Base } from "./drafts";
import type { DraftState } from "./useDraft";

export interface SaveRequest {
  flow: Flow;
  baseVersion: number;
  note?: string;
  thenPublish?: boolean;
}

/** A colleague saved first. */
export interface SaveConflict {
  request: SaveRequest;
  theirs: Version;
}

async function withLimit(flow: Flow): Promise<Flow> {
  if (!limitIsAutomatic(flow)) return flow;
  const { bounds } = await checkFlow(flow);
  return withProposedLimit(flow, bounds ? bounds.steps : 0);
}

const MAX_ATTEMPTS_KEPT = 10;

export const refreshFlow = (flowId: string) =>
  invalidate(["versions", flowId], ["flow", flowId], ["flows"], ["tests", flowId]);

const conflictOf = (error: unknown) => (error instanceof ApiError && error.status === 409 ? error.problem : {});

export function useSaving(
  flowId: string,
  draft: DraftState,
  newestVersion: number,
  onPublishable: (version: number) => void,
) {
  const [conflict, setConflict] = useState<SaveConflict>();
  const post = ({ definition, note }: Attempt, baseVersion: number) =>
    api.post<SavedVersion>(`flows/${flowId}/versions/`, { definition, baseVersion, note });

  /** Call only once a newer version is known to exist: each attempt is then refused, and the refusal says if it was stored. */
  async function adoptStoredAttempt(attempts: Attempt[], baseVersion: number): Promise<Base | undefined> {
    for (const attempt of attempts) {
      const { savedAs } = await post(attempt, baseVersion).then(
        (): JsonObject => ({}),
        (error: unknown) => (mayPass(error) ? Promise.reject(error as Error) : conflictOf(error)),
      );
      if (typeof savedAs !== "number") continue;
      const stored = { version: savedAs, flow: attempt.flow };
      draft.setBase(stored);
      return stored;
    }
    draft.setAttempts([]);
    return undefined;
  }

  async function store(
    request: SaveRequest,
    earlier: Attempt[],
  ): Promise<Pick<SavedVersion, "version" | "tests"> | undefined> {
    const { flow, baseVersion, note } = request;
    const attempt = { flow, note, definition: writeFlow(await withLimit(flow)) };
    // Noted before it is sent, in case the page is closed while it is on its way.
    const isNew = !earlier.some((other) => same(other, attempt));
    if (isNew) draft.setAttempts([...earlier.slice(0, MAX_ATTEMPTS_KEPT - 1), attempt]);
    try {
      return await post(attempt, baseVersion);
    } catch (error) {
      if (!mayPass(error)) draft.setAttempts(earlier);
      const { newestVersion: newest, savedAs } = conflictOf(error);
      if (typeof savedAs === "number") return { version: savedAs, tests: [] };
      if (typeof newest !== "number") throw error;
      const stored = await adoptStoredAttempt(earlier, baseVersion);
      if (stored && !note && same(stored.flow, flow)) return { version: stored.version, tests: [] };
      if (stored) return store({ ...request, baseVersion: stored.version }, []);
      setConflict({ request, theirs: await queryClient.fetchQuery(versionQuery(flowId, newest)) });
      return undefined;
    }
  }

  const saving = useMutation({
    mutationFn: ({ earlier, ...request }: SaveRequest & { earlier: Attempt[] }) => store(request, earlier),
    onSuccess(saved, { flow, thenPublish }) {
      if (!saved) return;
      draft.setBase({ version: saved.version, flow });
      void refreshFlow(flowId);
      const failed = saved.tests.filter((test) => !test.passed).map((test) => `“${test.name}”`);
      if (failed.length)
        notifyFailure(
          `Saved as version ${saved.version}, but ${plural(failed.length, "test")} failed: ${showList(failed)}.`,
        );
      else if (!thenPublish)
        notifyDone(
          `Saved as version ${saved.version}.${saved.tests.length ? ` ${plural(saved.tests.length, "test")} passed.` : ""}`,
        );
      if (thenPublish) onPublishable(saved.version);
    },
    onError: notifyFailure,
  });
  const save = (request: Partial<SaveRequest> = {}) => {
    if (saving.isPending) return;
    setConflict(undefined);
    saving.mutate({ flow: draft.flow, baseVersion: draft.base.version, earlier: draft.attempts, ...request });
  };

  // After a reload, the version that looks like a colleague's may be this tab's own last save.
  const settle = useEffectEvent(() => {
    if (saving.isPending || draft.attempts.length === 0 || newestVersion <= draft.base.version) return;
    adoptStoredAttempt(draft.attempts, draft.base.version).catch(notifyFailure);
  });
  useEffect(() => settle(), [newestVersion]);

  return { save, isSaving: saving.isPending, conflict, dismissConflict: () => setConflict(undefined) };
}
