import { Button, Stack } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "../../api/client";
import { SmallButton } from "../../ui/buttons";
import { Failure, Pending } from "../../ui/States";
import { Intro } from "../../ui/text";
import { Address } from "./Address";
import { ScheduleDialog } from "./ScheduleDialog";
import { TriggerCard } from "./TriggerCard";
import { refreshTriggers, triggersQuery, type Trigger } from "./triggers";
import { WebhookDialog } from "./WebhookDialog";

const REFRESH_MS = 5_000;
const KINDS = [
  { kind: "form", title: "Form", about: "People who can log in start it here.", add: "Make a public link" },
  { kind: "schedule", title: "Schedules", about: "Start it at set times.", add: "Add a schedule" },
  { kind: "webhook", title: "Webhooks", about: "Let another program start it.", add: "Add a webhook" },
] as const;

export function TriggersPanel({ flowId, readOnly }: { flowId: string; readOnly: boolean }) {
  const query = useQuery({ ...triggersQuery(flowId), refetchInterval: REFRESH_MS });
  const [editing, setEditing] = useState<{ kind: Trigger["kind"]; trigger?: Trigger }>();
  const addForm = useMutation({
    mutationFn: () => api.post(`flows/${flowId}/triggers/`, { kind: "form" }),
    onSuccess: () => refreshTriggers(flowId),
  });
  const dialog = { flowId, trigger: editing?.trigger, onClose: () => setEditing(undefined) };
  return (
    <Stack p="md" gap="lg" component="section" aria-label="Triggers">
      <Intro title="Triggers">
        The ways to start this flow. They use the published version, and changes here apply at once.
      </Intro>
      {!query.data && <Pending query={query} />}
      {query.data &&
        KINDS.map(({ kind, title, about, add }) => {
          const triggers = query.data.filter((trigger) => trigger.kind === kind);
          const isForm = kind === "form";
          return (
            <Stack key={kind} gap="xs">
              <Intro title={title} order={3}>
                {about}
              </Intro>
              {isForm && <Address label="Address of the form" url={`${location.origin}/flows/${flowId}/start/`} />}
              {triggers.map((trigger) => (
                <TriggerCard key={trigger.id} {...{ trigger, readOnly }} onEdit={() => setEditing({ kind, trigger })} />
              ))}
              {isForm && <Failure error={addForm.error} />}
              {!readOnly && !(isForm && triggers.length > 0) && (
                <SmallButton
                  mr="auto"
                  leftSection={<Plus size={14} />}
                  loading={isForm && addForm.isPending}
                  onClick={() => (isForm ? addForm.mutate() : setEditing({ kind }))}
                >
                  {add}
                </SmallButton>
              )}
            </Stack>
          );
        })}
      <Stack gap="xs">
        <Intro title="Batch" order={3}>
          Start one run for each row of a spreadsheet.
        </Intro>
        <Button component={Link} href={`/flows/${flowId}/batches/`} variant="default" size="xs" mr="auto">
          Start from a spreadsheet
        </Button>
      </Stack>
      {editing?.kind === "schedule" && <ScheduleDialog {...dialog} />}
      {editing?.kind === "webhook" && <WebhookDialog {...dialog} />}
    </Stack>
  );
}
