import { Button, Group, Paper, Progress, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { api, API_ROOT } from "../api/client";
import type { Schemas } from "../api/schema";
import { Failure } from "../ui/States";
import { Time } from "../ui/Time";

interface Props {
  batch: Schemas["BatchSummary"];
  onStopped: () => unknown;
}

export function BatchProgress({ batch, onStopped }: Props) {
  const stop = useMutation({ mutationFn: () => api.post(`batches/${batch.id}/stop/`), onSuccess: () => onStopped() });
  const counts = Object.entries({ "to start": batch.toStart, ...batch.runs, "left out": batch.notStarted });
  const open = batch.toStart + (batch.runs.running ?? 0) + (batch.runs.waiting ?? 0);
  return (
    <Paper withBorder p="md" component="article" aria-label={batch.fileName}>
      <Stack gap="xs">
        <Group justify="space-between">
          <div>
            <Text fw={600}>{batch.fileName}</Text>
            <Text size="sm" c="dimmed">
              {batch.startedBy}, <Time at={batch.startedAt} />
            </Text>
          </div>
          <Group gap="xs">
            {batch.toStart > 0 && (
              <Button variant="default" size="xs" loading={stop.isPending} onClick={() => stop.mutate()}>
                Start no more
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
            .map(([what, count]) => `${count} ${what}`)
            .join(" · ")}
        </Text>
        <Failure error={stop.error} />
      </Stack>
    </Paper>
  );
}
