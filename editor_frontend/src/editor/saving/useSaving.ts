import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { ApiError, api } from "../../api/client";
import { versionQuery } from "../../api/flows";
import type { SavedVersion, Version } from "../../api/schema";
import type { Flow } from "../../flow/model";
import { writeFlow } from "../../flow/reading";
import { limitIsAutomatic, withProposedLimit } from "../../flow/stepLimit";
import { plural, showList } from "../../flow/format";
import { notifyDone, notifyFailure } from "../../ui/notify";
import { checkFlow } from "../checking";
import type { DraftState } from "./useDraft";

export interface SaveRequest {
  flow: Flow;
  baseVersion: number;
  note?: string;
  thenPublish?: boolean;
}

/** A colleague saved first. */
export interface Clash {
  request: SaveRequest;
  theirs: Version;
}

async function withLimit(flow: Flow): Promise<Flow> {
  if (!limitIsAutomatic(flow)) return flow;
  const { bounds } = await checkFlow(flow);
  return withProposedLimit(flow, bounds ? bounds.steps : 0);
}

export function useSaving(flowId: string, draft: DraftState, onPublishable: (version: number) => void) {
  const client = useQueryClient();
  const [clash, setClash] = useState<Clash>();
  const saving = useMutation({
    async mutationFn(request: SaveRequest) {
      const { flow, baseVersion, note } = request;
      try {
        return await api.post<SavedVersion>(`flows/${flowId}/versions/`, {
          definition: writeFlow(await withLimit(flow)),
          baseVersion,
          note,
        });
      } catch (error) {
        const newest = error instanceof ApiError && error.problem.newestVersion;
        if (typeof newest !== "number") throw error;
        setClash({ request, theirs: await client.fetchQuery(versionQuery(flowId, newest)) });
        return undefined;
      }
    },
    onSuccess(saved, { flow, thenPublish }) {
      if (!saved) return;
      draft.setBase({ version: saved.version, flow });
      for (const queryKey of [["versions", flowId], ["flow", flowId], ["flows"]])
        void client.invalidateQueries({ queryKey });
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
    setClash(undefined);
    saving.mutate({ flow: draft.flow, baseVersion: draft.base.version, ...request });
  };
  return { save, isSaving: saving.isPending, clash, dismissClash: () => setClash(undefined) };
}
