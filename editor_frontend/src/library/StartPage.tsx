import { Paper } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { CirclePause } from "lucide-react";
import { useParams } from "wouter";
import { flowQuery } from "../api/flows";
import { BackLink } from "../ui/BackLink";
import { formWidth } from "../ui/form/ListInput";
import { Page } from "../ui/Page";
import { Empty, Pending } from "../ui/States";
import { PageLink } from "../ui/text";
import { StartForm } from "./StartForm";
import { formOf, whyNotStart } from "./startLimit";

export default function StartPage() {
  const { id } = useParams<{ id: string }>();
  const query = useQuery(flowQuery(id));
  const flow = query.data;
  const form = flow && formOf(flow);
  return (
    <Page
      title={form?.name ?? flow?.name ?? "Start a flow"}
      about={form?.description}
      above={<BackLink to="/flows/">All flows</BackLink>}
      width={formWidth(form?.input)}
    >
      {!flow && <Pending query={query} />}
      {flow && (
        <Paper withBorder p="lg">
          {form ? (
            <StartForm flowId={id} fields={form.input} />
          ) : (
            <Empty icon={<CirclePause />} title="This flow cannot be started">
              {whyNotStart(flow)}
            </Empty>
          )}
        </Paper>
      )}
      {form && <PageLink href={`/flows/${id}/batches/`}>Start many from a spreadsheet</PageLink>}
    </Page>
  );
}
