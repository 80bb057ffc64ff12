import { Paper } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { CirclePause } from "lucide-react";
import { useState } from "react";
import { useParams, useRoute } from "wouter";
import { ApiError } from "../api/client";
import { flowQuery } from "../api/flows";
import type { RequestView } from "../api/schema";
import { StartForm } from "../library/StartForm";
import { formOf, whyNotStart } from "../library/startLimit";
import { SentBackBanner } from "../runs/StatusBanner";
import { runTitle } from "../runs/wording";
import { BackLink } from "../ui/BackLink";
import { formWidth } from "../ui/form/ListInput";
import { Page } from "../ui/Page";
import { Empty, Pending } from "../ui/States";
import { Caution } from "../ui/text";
import { useRequest } from "./useRequest";

/** The start form, filled in with what was sent: to correct the request, or to make another like it. */
export default function ResendPage() {
  const { id } = useParams<{ id: string }>();
  const query = useRequest(id);
  if (query.data) return <Resend request={query.data} />;
  return (
    <Page title="Request" width={640}>
      <Pending query={query} />
    </Page>
  );
}

function Resend({ request }: { request: RequestView }) {
  const [isCopy] = useRoute("/requests/:id/copy/");
  // The form stays as it opened, whatever becomes of the request, so that nothing typed is lost.
  const [opened] = useState(request);
  const [isWarned, setWarned] = useState(false);
  const flow = useQuery(flowQuery(opened.flowId));
  const form = flow.data && formOf(flow.data);
  const correcting = {
    sendTo: `runs/${opened.id}/resubmit/`,
    correcting: opened.id,
    action: "Send again",
    alsoSend: opened.status === "waiting" && !isWarned ? { ifStatus: "waiting" } : undefined,
    onRefused: (error: Error) => setWarned(isWarned || (error instanceof ApiError && error.status === 409)),
  };
  const about = isCopy
    ? "This makes another request, with a number of its own."
    : "It keeps its number. Everyone is asked again, and sees what you changed.";
  return (
    <Page
      title={isCopy ? "Copy to a new request" : "Correct your request"}
      about={about}
      above={<BackLink to={`/requests/${opened.id}/`}>{`${runTitle(opened)} (#${opened.number})`}</BackLink>}
      width={formWidth(form?.input)}
    >
      {!isCopy && request.sentBack && (
        <Paper withBorder p="md">
          <SentBackBanner sentBack={request.sentBack} />
        </Paper>
      )}
      {!isCopy && !request.canCorrect && <Caution>This request cannot be corrected now.</Caution>}
      {!flow.data && <Pending query={flow} />}
      {flow.data && (
        <Paper withBorder p="lg">
          {form ? (
            <StartForm
              flowId={opened.flowId}
              fields={form.input}
              filled={opened.values?.input ?? undefined}
              draftId={`${isCopy ? "copy" : "correct"}:${opened.id}`}
              {...(!isCopy && correcting)}
            />
          ) : (
            <Empty icon={<CirclePause />} title="This flow cannot be started">
              {whyNotStart(flow.data)}
            </Empty>
          )}
        </Paper>
      )}
    </Page>
  );
}
