import { Alert, Button, Stack, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { api, withQuery } from "../api/client";
import type { Page } from "../api/paging";
import type { Schemas } from "../api/schema";
import { notifyDone, notifyFailure } from "../ui/notify";
import { Failure } from "../ui/States";
import { whoMayApprove } from "./wording";

type Asked = Schemas["PublishRequestSummary"];

interface Props {
  kind: Asked["kind"];
  id: string;
  version: number;
  onDone: () => void;
}

/** Stands in for a Publish button where a second person must approve. */
export function AskToPublish({ kind, id, version, onDone }: Props) {
  const client = useQueryClient();
  const [note, setNote] = useInputState("");
  const waiting = useQuery({
    queryKey: ["publish-requests", kind, id],
    queryFn: () => api.get<Page<Asked>>(withQuery("publish-requests/", { kind, subject: id, open: true })),
    gcTime: 0,
  }).data?.results[0];
  const ask = useMutation({
    mutationFn: () => api.post<Asked>("publish-requests/", { kind, subject: id, version, note }),
    onSuccess: ({ approvers }) => {
      void client.invalidateQueries({ queryKey: ["publish-requests"] });
      (approvers.length ? notifyDone : notifyFailure)(`You have asked. ${whoMayApprove(approvers)}`);
      onDone();
    },
  });
  return (
    <Stack gap="xs" flex="1 1 100%">
      {waiting && (
        <Alert color="yellow" title={`Version ${waiting.version} is waiting for approval`}>
          {waiting.requestedBy} asked for it. {whoMayApprove(waiting.approvers)} Asking again replaces that request.
        </Alert>
      )}
      <Textarea
        label="Note for whoever approves"
        description="Here a second person approves each publish."
        autosize
        minRows={2}
        value={note}
        onChange={setNote}
      />
      <Failure error={ask.error} />
      <Button ml="auto" loading={ask.isPending} onClick={() => ask.mutate()}>
        Ask to publish version {version}
      </Button>
    </Stack>
  );
}
