import { Text } from "@mantine/core";
import { useState } from "react";
import { api } from "../api/client";
import { useMay } from "../api/people";
import type { FlowDetail } from "../api/schema";
import { useAction } from "../ui/notify";
import { CallButton, SecondaryButton } from "../ui/buttons";
import classes from "./editor.module.css";
import type { Base } from "./saving/drafts";
import type { DraftState } from "./saving/useDraft";
import { refreshFlow } from "./saving/useSaving";

interface Props {
  detail: FlowDetail;
  draft: DraftState;
  newest: Base;
  /** What could not be read of the newest version. */
  repairs: string[];
}

const MOST_LISTED = 5;

export function Notices({ detail, draft, newest, repairs }: Props) {
  const { base, isDirty } = draft;
  const isBehind = newest.version > base.version;
  const [isAsking, setAsking] = useState(false);
  const openNewest = () => {
    if (!isBehind) draft.apply([{ type: "replace", flow: base.flow }]);
    else if (isAsking || !isDirty) draft.rebase(newest, newest.flow);
    setAsking(isBehind && isDirty && !isAsking);
  };
  const discard = isAsking ? "Discard them for good: this cannot be undone" : "Discard my changes";
  const unsaved = draft.wasRestored ? "Your unsaved changes from last time are back. " : "";
  const behind = isBehind
    ? `Version ${newest.version} has been saved since.${isDirty ? " When you save, you can keep both." : ""}`
    : "";
  return (
    <>
      {detail.archived && <ArchivedNotice flowId={detail.id} />}
      {(unsaved || behind) && (
        <div className={classes.notice} role="note">
          <Text size="sm">{unsaved + behind}</Text>
          <SecondaryButton size="compact-xs" onClick={openNewest}>
            {isDirty ? discard : `Open version ${newest.version}`}
          </SecondaryButton>
        </div>
      )}
      {repairs.length > 0 && base.version === newest.version && (
        <Text size="sm" className={classes.notice} role="note">
          {repairs.slice(0, MOST_LISTED).join(" ")}{" "}
          {repairs.length > MOST_LISTED && `And ${repairs.length - MOST_LISTED} more. `}
          Version {base.version} itself stays as it was saved.
        </Text>
      )}
    </>
  );
}

function ArchivedNotice({ flowId }: { flowId: string }) {
  const bringBack = useAction(() => api.patch(`flows/${flowId}/`, { archived: false }).then(() => refreshFlow(flowId)));
  return (
    <div className={classes.notice} role="note">
      <Text size="sm">This flow is archived. Nobody can start it, but flows that run it as a step still do.</Text>
      {useMay().author && (
        <CallButton variant="default" size="compact-xs" mutation={bringBack}>
          Bring back
        </CallButton>
      )}
    </div>
  );
}
