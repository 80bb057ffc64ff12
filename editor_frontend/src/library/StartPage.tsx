import { Alert, Paper } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { CircleAlert, CirclePause } from "lucide-react";
import { useState } from "react";
import { useLocation, useParams } from "wouter";
import { api, ApiError, faultsOf } from "../api/client";
import { flowQuery } from "../api/flows";
import type { JsonObject } from "../api/json";
import type { Field } from "../api/language";
import { useMe } from "../api/people";
import type { Run } from "../api/schema";
import { BackLink } from "../ui/BackLink";
import { areOnFields } from "../ui/form/draft";
import { InputForm } from "../ui/form/InputForm";
import { useSendOnce } from "../ui/form/sendingKey";
import { unsent } from "../ui/form/unsent";
import { LOCALE } from "../flow/format";
import { Page } from "../ui/Page";
import { Empty, Failure, Pending } from "../ui/States";
import { InlineLink, PageLink } from "../ui/text";
import { limitInWords } from "./startLimit";

export default function StartPage() {
  const { id } = useParams<{ id: string }>();
  const query = useQuery(flowQuery(id));
  const flow = query.data;
  const form = flow?.archived || !flow?.mayStart ? null : flow?.form;
  return (
    <Page
      title={form?.name ?? flow?.name ?? "Start a flow"}
      about={form?.description}
      above={<BackLink to="/flows/">All flows</BackLink>}
      width={640}
    >
      {!flow && <Pending query={query} />}
      {flow && (
        <Paper withBorder p="lg">
          {form ? (
            <StartForm flowId={id} fields={form.input} />
          ) : (
            <Empty icon={<CirclePause />} title="This flow cannot be started">
              {flow.archived
                ? "It has been archived."
                : flow.mayStart
                  ? "It has not been published yet."
                  : limitInWords(flow)}
            </Empty>
          )}
        </Paper>
      )}
      {form && <PageLink href={`/flows/${id}/batches/`}>Start many from a spreadsheet</PageLink>}
    </Page>
  );
}

function StartForm({ flowId, fields }: { flowId: string; fields?: Field[] | null }) {
  const [, navigate] = useLocation();
  const { name } = useMe();
  const forms = unsent(name, "start");
  const [initial] = useState(() => forms.read(flowId));
  const sendOnce = useSendOnce(name, flowId);
  const start = useMutation({
    mutationFn: (input: JsonObject) =>
      sendOnce(input, (options) => api.post<Run>(`flows/${flowId}/runs/`, { input, locale: LOCALE }, options)),
    onSuccess: (run) => {
      forms.forget(flowId);
      navigate(`/runs/${run.id}/`);
    },
  });
  const earlier = start.error instanceof ApiError ? start.error.problem.runId : undefined;
  return (
    <InputForm
      fields={fields}
      initial={initial}
      onEdit={(input) => forms.keep(flowId, input)}
      action="Start"
      pending={start.isPending}
      faults={faultsOf(start.error)}
      onSubmit={start.mutate}
    >
      {typeof earlier === "string" ? (
        <Alert color="red" icon={<CircleAlert size={18} />}>
          {start.error?.message} <InlineLink href={`/runs/${earlier}/`}>See the earlier run</InlineLink>
        </Alert>
      ) : (
        <Failure
          error={
            areOnFields(faultsOf(start.error), fields)
              ? new Error("Nothing was started. Check the marked fields.")
              : start.error
          }
        />
      )}
    </InputForm>
  );
}
