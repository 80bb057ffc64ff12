import { Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { ApiError, api } from "../../api/client";
import { editedFlowQuery, versionQuery } from "../../api/flows";
import type { JsonObject } from "../../api/json";
import { queryClient } from "../../api/queries";
import type { SavedVersion, Version } from "../../api/schema";
import { readFlow } from "../../flow/reading";
import { FormDialog } from "../../ui/FormDialog";
import { notifyDone, notifyFailure } from "../../ui/notify";
import { nameOf } from "../../ui/names";
import type { DraftState } from "./useDraft";
import { refreshFlow } from "./useSaving";

interface Restoration {
  old: Version;
  /** A version that this tab has not seen, and that the restored one would follow. */
  unseen?: Version;
}

/** Saves an old version again, exactly as it was. It asks first if that would lose or undo anything. */
export function useRestoring(flowId: string, draft: DraftState) {
  const [asking, setAsking] = useState<Restoration>();
  const restoring = useMutation({
    async mutationFn({ old, unseen }: Restoration) {
      // A version without the key is not strict, but a new one without it would be.
      const kept = old.definition as JsonObject;
      const definition = { ...kept, strict: kept.strict ?? false };
      const body = { definition, baseVersion: (unseen ?? draft.base).version, note: `Restored version ${old.version}` };
      const { version } = await api
        .post<SavedVersion>(`flows/${flowId}/versions/`, body)
        .catch(async (error: unknown) => {
          const { newestVersion, savedAs } = error instanceof ApiError ? error.problem : {};
          if (typeof newestVersion !== "number") throw error;
          if (savedAs === newestVersion) return { version: newestVersion };
          setAsking({ old, unseen: await queryClient.fetchQuery(versionQuery(flowId, newestVersion)) });
          return { version: undefined };
        });
      if (version === undefined) return;
      const flow = readFlow({ ...definition, version });
      draft.rebase({ version, flow }, flow);
      setAsking(undefined);
      void refreshFlow(flowId);
      notifyDone(`Version ${old.version} is restored, as version ${version}.`);
    },
    onError: (error) => asking ?? notifyFailure(error),
  });
  const dialog = asking && (
    <FormDialog
      title={`Restore version ${asking.old.version}?`}
      action={draft.isDirty ? "Discard my changes and restore" : "Restore anyway"}
      danger
      mutation={{ ...restoring, mutate: () => restoring.mutate(asking) }}
      onClose={() => setAsking(undefined)}
    >
      {draft.isDirty && (
        <Text size="sm">Your unsaved changes will be lost. To keep them as a version, go back and save first.</Text>
      )}
      {asking.unseen && (
        <Text size="sm">
          {nameOf(asking.unseen.author)} has saved version {asking.unseen.version} since you opened this flow. Restoring
          undoes its changes, though it stays under Versions.
        </Text>
      )}
    </FormDialog>
  );
  async function restore(old: Version) {
    const { newestVersion } = await queryClient.fetchQuery(editedFlowQuery(flowId));
    const unseen =
      newestVersion > draft.base.version
        ? await queryClient.fetchQuery(versionQuery(flowId, newestVersion))
        : undefined;
    if (draft.isDirty || unseen) setAsking({ old, unseen });
    else restoring.mutate({ old });
  }
  return { dialog, restore: (old: Version) => void restore(old).catch(notifyFailure) };
}
