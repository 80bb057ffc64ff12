import { Badge, Blockquote, Button, Group, Text, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Stamp } from "lucide-react";
import { api, withQuery } from "../api/client";
import { usePaged } from "../api/paging";
import { useMay, useMe } from "../api/people";
import { invalidate } from "../api/queries";
import type { Schemas } from "../api/schema";
import { publishPreviewQuery } from "../changes/publishPreview";
import { PublishWarnings } from "../changes/PublishWarnings";
import { useTicks, Weakens } from "../changes/Weakens";
import { FilterTabs } from "../ui/FilterInputs";
import { useFilters } from "../ui/filters";
import { humanize } from "../flow/format";
import { notifyDone, notifyFailure } from "../ui/notify";
import { Page, Section } from "../ui/Page";
import { PagedList } from "../ui/PagedList";
import { SecondaryButton } from "../ui/buttons";
import { Empty, Failure } from "../ui/States";
import { InlineLink, Note } from "../ui/text";
import { Time } from "../ui/Time";
import { nameOf } from "../ui/names";
import { useRequestChanges, WhatChanged } from "./WhatChanged";
import { whoMayApprove } from "./wording";

type PublishRequest = Schemas["PublishRequestSummary"];
const COLOURS = { open: "yellow", approved: "teal", declined: "red", withdrawn: "gray" };

export default function ApprovalsPage() {
  const filters = useFilters();
  const decided = filters.get("decided");
  const query = usePaged<PublishRequest>(
    ["publish-requests"],
    withQuery("publish-requests/", { open: !decided, limit: 20 }),
    30_000,
  );
  const empty = <Empty icon={<Stamp />} title={decided ? "Nothing has been decided yet" : "Nothing is waiting"} />;
  return (
    <Page title="Publishing" about="A new version goes live once a second person has approved it." width={860}>
      <FilterTabs name="decided" tabs={{ "": "Waiting", true: "Decided" }} alone />
      <PagedList query={query} empty={empty}>
        {(requests) => requests.map((asked) => <Request key={asked.id} asked={asked} />)}
      </PagedList>
    </Page>
  );
}

function Request({ asked }: { asked: PublishRequest }) {
  const { status, decidedAt } = asked;
  return (
    <Section
      title={`Version ${asked.version} of “${asked.name}”`}
      aside={
        <Badge color={COLOURS[status]} flex="none">
          {status === "open" ? "Waiting" : humanize(status)}
        </Badge>
      }
      gap="sm"
    >
      <Note>
        {nameOf(asked.requestedBy)} asked <Time at={asked.requestedAt} />.{" "}
        <InlineLink href={`/${asked.kind}s/${asked.subject}/`} underline="always">
          Open the {asked.kind} as it is now
        </InlineLink>
      </Note>
      <Remark text={asked.note} />
      {decidedAt ? (
        <>
          <Text size="sm">
            {humanize(status)} by {nameOf(asked.decidedBy)} <Time at={decidedAt} />.
          </Text>
          <Remark text={asked.comment} />
        </>
      ) : (
        <Decision asked={asked} />
      )}
    </Section>
  );
}

function Remark({ text }: { text: string }) {
  if (!text) return null;
  return (
    <Blockquote p="xs" fz="sm" color="gray" style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}>
      {text}
    </Blockquote>
  );
}

function Decision({ asked }: { asked: PublishRequest }) {
  const { name } = useMe();
  const may = useMay();
  const [comment, setComment] = useInputState("");
  const decide = useMutation({
    mutationFn: (verb: "approve" | "decline") =>
      api.post<PublishRequest & { breaks?: string[] }>(`publish-requests/${asked.id}/${verb}/`, { comment }),
    onSuccess: ({ status, breaks }) => {
      notifyDone(status === "approved" ? `Version ${asked.version} is published.` : `The request is ${status}.`);
      breaks?.forEach(notifyFailure);
      return invalidate(["publish-requests"]);
    },
  });
  const preview = useQuery(publishPreviewQuery(asked.kind, asked.subject, asked.version));
  const changes = useRequestChanges(asked.id);
  const ticks = useTicks(changes.weakens);
  const mayApprove = asked.approvers.includes(name);
  return (
    <>
      <Weakens ticks={ticks} mayTick={mayApprove} />
      <WhatChanged {...changes} />
      <PublishWarnings preview={preview.data} />
      <Failure error={preview.error} retry={preview.refetch} />
      {!mayApprove && <Text size="sm">{whoMayApprove(asked.approvers)}</Text>}
      {may.author && (
        <>
          <Textarea label="Comment" value={comment} onChange={setComment} />
          <Failure error={decide.error} />
          <Group justify="flex-end" gap="xs">
            <SecondaryButton disabled={decide.isPending} onClick={() => decide.mutate("decline")}>
              {asked.requestedBy === name ? "Withdraw" : "Decline"}
            </SecondaryButton>
            {mayApprove && (
              <Button
                disabled={decide.isPending || !ticks.isDone || !preview.data}
                onClick={() => decide.mutate("approve")}
              >
                Approve and publish
              </Button>
            )}
          </Group>
        </>
      )}
    </>
  );
}
