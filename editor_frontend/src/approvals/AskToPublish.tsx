import { Stack, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api } from "../api/client";
import { invalidate } from "../api/queries";
import type { Schemas } from "../api/schema";
import { notifyDone, notifyFailure } from "../ui/notify";
import { CallButton } from "../ui/buttons";
import { Failure } from "../ui/States";
import { Waiting } from "./Waiting";
import { whoMayApprove } from "./wording";

type PublishRequest = Schemas["PublishRequestSummary"];

interface Props {
  kind: PublishRequest["kind"];
  id: string;
  version: number;
  disabled?: boolean;
  onDone: () => void;
}

/** Stands in for a Publish button where a second person must approve. */
export function AskToPublish({ kind, id, version, disabled, onDone }: Props) {
  const [note, setNote] = useInputState("");
  const ask = useMutation({
    mutationFn: () => api.post<PublishRequest>("publish-requests/", { kind, subject: id, version, note }),
    onSuccess: ({ approvers }) => {
      void invalidate(["publish-requests"]);
      (approvers.length ? notifyDone : notifyFailure)(`You have asked. ${whoMayApprove(approvers)}`);
      onDone();
    },
  });
  return (
    <Stack gap="xs" flex="1 1 100%">
      <Waiting {...{ kind, id }}>Asking again replaces that request.</Waiting>
      <Textarea
        label="Note for whoever approves"
        description="Here a second person approves each publish."
        minRows={2}
        value={note}
        onChange={setNote}
      />
      <Failure error={ask.error} />
      <CallButton ml="auto" disabled={disabled} mutation={ask}>
        Ask to publish version {version}
      </CallButton>
    </Stack>
  );
}
