import { Stack, Text } from "@mantine/core";
import { lazy, Suspense, useState } from "react";
import { useParams } from "wouter";
import { useMay, useMe } from "../../api/people";
import { useGet } from "../../api/queries";
import type { FlowSummary } from "../../api/schema";
import { audienceInWords } from "../../library/audience";
import { SmallButton } from "../../ui/buttons";
import { Pending } from "../../ui/States";
import { PageLink, Subheading } from "../../ui/text";

const AccessDialog = lazy(async () => ({ default: (await import("../../library/AccessDialog")).AccessDialog }));

/** Access belongs to the flow and not to a version, so it is read apart from the draft. */
export function WhoSees() {
  const { id } = useParams<{ id: string }>();
  const query = useGet<FlowSummary>(["flows", "access", id], `flows/${id}/`);
  const me = useMe().name;
  const may = useMay();
  const [changing, setChanging] = useState(false);
  const flow = query.data;
  if (!flow) return <Pending query={query} />;
  return (
    <Stack gap={6} align="flex-start">
      <Subheading>Who can see its requests</Subheading>
      <Text size="sm">{audienceInWords(flow)}</Text>
      {(may.admin || (flow.mayEdit && flow.owner === me)) && (
        <SmallButton onClick={() => setChanging(true)}>Change access</SmallButton>
      )}
      {flow.maySeeRequests && <PageLink href={`/flows/${id}/register/`}>Open the register</PageLink>}
      <Suspense>{changing && <AccessDialog flow={flow} onClose={() => setChanging(false)} />}</Suspense>
    </Stack>
  );
}
