import { Anchor, Button, Group, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api, faultsOf } from "../api/client";
import { useMe } from "../api/people";
import type { Run } from "../api/schema";
import { StatusBadge } from "../runs/StatusBadge";
import { useLiveRun } from "../runs/useLiveRun";
import { FileField, useIsUploading } from "../ui/form/FileField";
import { showCost } from "../flow/format";
import { useSendOnce } from "../ui/form/sendingKey";
import { Section } from "../ui/Page";
import { Failure, Loading } from "../ui/States";
import { Conversations } from "../conversations/Conversations";
import { Caption, Caution } from "../ui/text";
import { confirmReadable } from "../ui/unreadable";
import type { Kind } from "./kinds";
import type { Editing } from "./useEditing";

export function TryIt({ kind, id, editing }: { kind: Kind; id: string; editing: Editing }) {
  const [prompt, setPrompt] = useInputState("");
  const [file, setFile] = useState<string | null>(null);
  const isUploading = useIsUploading();
  const sendOnce = useSendOnce(useMe().name, `${kind}s/${id}`);
  const start = useMutation({
    mutationFn: async () => {
      const trial = { prompt, attachments: file ? [file] : [], version: await editing.save() };
      return sendOnce(trial, (options) => api.post<Run>(`${kind}s/${id}/try/`, trial, options));
    },
    onError: (error) => faultsOf(error).length && editing.setFaults(faultsOf(error)),
  });
  return (
    <Section title="Try it" gap="sm">
      <Textarea
        label="Task"
        description="This is for real: the provider charges for it, and tools do their work."
        minRows={2}
        maxRows={10}
        value={prompt}
        onChange={setPrompt}
      />
      <Group justify="space-between" align="flex-end">
        <FileField label="Attachment" value={file} onChange={setFile} />
        <Button
          mb={4}
          variant="light"
          leftSection={<Play size={14} />}
          disabled={!prompt.trim() || isUploading}
          loading={start.isPending}
          onClick={() => confirmReadable() && start.mutate()}
        >
          {editing.isDirty ? "Save and try" : "Try"}
        </Button>
      </Group>
      <Failure error={start.error} />
      {start.data && <Trial key={start.data.id} id={start.data.id} />}
    </Section>
  );
}

function Trial({ id }: { id: string }) {
  const { run, events, error } = useLiveRun(id, true);
  if (!run) return error ? <Failure error={error} /> : <Loading />;
  const notices = new Set(events.flatMap((event) => (event.type === "notice" ? [event.message] : [])));
  return (
    <>
      <Group gap="xs">
        <div role="status" aria-label="Trial status">
          <StatusBadge run={run} />
        </div>
        <Caption flex={1}>Cost {showCost(run.spend.costMinorUnits)}</Caption>
        <Anchor component={Link} href={`/runs/${id}/`} size="xs">
          Open as a run
        </Anchor>
      </Group>
      <Conversations run={run} events={events} step="try" />
      {[...notices].map((message) => (
        <Caution key={message}>{message}</Caution>
      ))}
      {run.error && <Failure error={new Error(run.error.message)} />}
    </>
  );
}
