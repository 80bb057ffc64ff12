import { Button, Group, Paper, Progress, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useState } from "react";
import { api, API_ROOT } from "../api/client";
import type { Schemas } from "../api/schema";
import { humanize, plural } from "../flow/format";
import { Confirm } from "../ui/FormDialog";
import { Failure } from "../ui/States";
import { Time } from "../ui/Time";
import { nameOf } from "../ui/names";

interface Props {
  batch: Schemas["BatchSummary"];
  onStopped: () => unknown;
}

/** One call cancels for a few seconds, so a long batch takes several. */
async function cancelWaiting(id: string, before = Infinity): Promise<void> {
  const { waiting = 0 } = (await api.post<Props["batch"]>(`batches/${id}/cancel/`)).runs;
  if (waiting > 0 && waiting < before) await cancelWaiting(id, waiting);
}

export function BatchProgress({ batch, onStopped }: Props) {
  const stop = useMutation({ mutationFn: () => api.post(`batches/${batch.id}/stop/`), onSuccess: () => onStopped() });
  const [isAsking, setAsking] = useState(false);
  const { waiting = 0, running = 0, failed = 0 } = batch.runs;
  const cancelled = (batch.runs.cancelled ?? 0) - batch.sentBack;
  const counts = Object.entries({
    "to start": batch.toStart,
    ...batch.runs,
    cancelled,
    "sent back": batch.sentBack,
    "left out": batch.notStarted,
  });
  const outcomes = Object.entries(batch.outcomes).map(([outcome, count]) => `${humanize(outcome)}: ${count}`);
  const open = batch.toStart + running + waiting;
  return (
    <Paper withBorder p="md" component="article" aria-label={batch.fileName}>
      <Stack gap="xs">
        <Group justify="space-between">
          <div>
            <Text fw={600}>
              {batch.fileName}
              {batch.sheet && `, sheet “${batch.sheet}”`}
            </Text>
            <Text size="sm" c="dimmed">
              {nameOf(batch.startedBy)}, <Time at={batch.startedAt} />, on version {batch.flowVersion}
            </Text>
          </div>
          <Group gap="xs">
            {batch.toStart > 0 && (
              <Button variant="default" size="xs" loading={stop.isPending} onClick={() => stop.mutate()}>
                Start no more
              </Button>
            )}
            {waiting > 0 && (
              <Button variant="default" size="xs" onClick={() => setAsking(true)}>
                Cancel waiting runs
              </Button>
            )}
            {(["xlsx", "csv"] as const).map((format) => (
              <Button
                key={format}
                component="a"
                href={`${API_ROOT}batches/${batch.id}/results/?format=${format}`}
                variant="default"
                size="xs"
                leftSection={<Download size={14} />}
              >
                {format === "csv" ? "As CSV" : "Results"}
              </Button>
            ))}
          </Group>
        </Group>
        <Progress value={(100 * (batch.rows - open)) / batch.rows} aria-label="Rows that are finished" />
        <Text size="sm">
          {counts
            .filter(([, count]) => count)
            .map(
              ([what, count]) =>
                `${count} ${what}` + (what === "completed" && outcomes.length ? ` (${outcomes.join(", ")})` : ""),
            )
            .join(" · ")}
        </Text>
        {failed + cancelled > 0 && (
          <Text size="sm" fw={500}>
            A run that failed or was cancelled may have sent something. The results say which: read them before you send
            anything again.
          </Text>
        )}
        {batch.notStarted > 0 && (
          <Text size="xs" c="dimmed">
            The results say why each row was left out.
          </Text>
        )}
        <Failure error={stop.error} />
      </Stack>
      {isAsking && (
        <Confirm
          title={`Cancel ${plural(waiting, "waiting run")}?`}
          action="Cancel them"

          call={() => cancelWaiting(batch.id).then(onStopped)}
          onClose={() => setAsking(false)}
        >
          Their cards leave the inboxes, and no more rows of “{batch.fileName}” are started. What has been done stays
          done, and a run that is at work just now goes on.
        </Confirm>
      )}
    </Paper>
  );
}
