import { Alert, Group, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { CircleAlert } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, ApiError, faultsOf } from "../api/client";
import type { JsonObject } from "../api/json";
import type { Field } from "../api/language";
import { useMe } from "../api/people";
import type { Run } from "../api/schema";
import { LOCALE } from "../flow/format";
import { QuietButton } from "../ui/buttons";
import { areOnFields } from "../ui/form/draft";
import { InputForm } from "../ui/form/InputForm";
import { useSendOnce } from "../ui/form/sendingKey";
import { unsent } from "../ui/form/unsent";
import { Failure } from "../ui/States";
import { InlineLink, Note } from "../ui/text";

interface Props {
  flowId: string;
  fields?: Field[] | null;
  /** What the form opens with, unless there is a draft of it. */
  filled?: JsonObject;
  /** Keeps the draft of a form that opens filled in apart from that of the blank one. */
  draftId?: string;
  /** The route that takes `{input, locale}` and gives the new run. */
  sendTo?: string;
  alsoSend?: JsonObject;
  /** The run that is being corrected, whose own holds do not count against it. */
  correcting?: string;
  onRefused?: (error: Error) => void;
  action?: string;
}

export function StartForm({
  flowId,
  fields,
  filled,
  draftId = flowId,
  sendTo = `flows/${flowId}/runs/`,
  alsoSend,
  correcting,
  onRefused,
  action = "Start",
}: Props) {
  const [, navigate] = useLocation();
  const { name } = useMe();
  const drafts = unsent(name, "start");
  const [draft, setDraft] = useState(() => drafts.read(draftId));
  const sendOnce = useSendOnce(name, draftId);
  const start = useMutation({
    mutationFn: (input: JsonObject) =>
      sendOnce(input, (options) => api.post<Run>(sendTo, { input, locale: LOCALE, ...alsoSend }, options)),
    onSuccess: (run) => {
      drafts.forget(draftId);
      navigate(`/runs/${run.id}/`);
    },
    onError: onRefused,
  });
  const discard = () => {
    drafts.forget(draftId);
    setDraft(undefined);
    start.reset();
  };
  const earlier = start.error instanceof ApiError ? start.error.problem.runId : undefined;
  const faults = faultsOf(start.error);
  return (
    <Stack>
      {draft && (
        <Group justify="space-between" gap={4}>
          <Note>This is the draft that you left here.</Note>
          <QuietButton onClick={discard}>Discard the draft</QuietButton>
        </Group>
      )}
      <InputForm
        key={draft ? "draft" : "new"}
        fields={fields}
        initial={draft ?? filled}
        checkAt={`flows/${flowId}/form/check/${correcting ? `?correcting=${correcting}` : ""}`}
        onEdit={(input) => drafts.keep(draftId, input)}
        action={action}
        pending={start.isPending}
        faults={faults}
        onSubmit={start.mutate}
      >
        {typeof earlier === "string" ? (
          <Alert color="red" icon={<CircleAlert size={18} />}>
            {start.error?.message} <InlineLink href={`/runs/${earlier}/`}>See the earlier run</InlineLink>
          </Alert>
        ) : (
          <Failure
            error={
              areOnFields(faults, fields)
                ? new Error(`Nothing was ${filled ? "sent" : "started"}. Check the marked fields.`)
                : start.error
            }
          />
        )}
      </InputForm>
    </Stack>
  );
}
