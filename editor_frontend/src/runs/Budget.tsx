import { Group, Progress, Text } from "@mantine/core";
import type { Run } from "../api/schema";
import { LOCALE, showCost, showDuration } from "../flow/format";
import { Section } from "../ui/Page";
import { Note } from "../ui/text";
import { useNow } from "../ui/Time";

export function Budget({ run }: { run: Run }) {
  const now = useNow();
  const { spend, budget } = run;
  const elapsed = Math.max((run.finishedAt ? Date.parse(run.finishedAt) : now) - Date.parse(run.startedAt), 0);
  const maxCost = budget.maxCostMinorUnits == null ? null : Number(budget.maxCostMinorUnits);
  const cost = Number(spend.costMinorUnits);
  return (
    <Section title="Budget" gap="sm">
      <Meter label="Steps" used={spend.steps} limit={budget.maxSteps} show={(steps) => steps.toLocaleString(LOCALE)} />
      {(cost > 0 || maxCost !== null) && <Meter label="Cost" used={cost} limit={maxCost} show={showCost} />}
      <Meter
        label="Time"
        used={elapsed}
        limit={budget.maxWallClockMs}
        show={(ms) => (ms < 10_000 ? "a few seconds" : showDuration(ms))}
      />
    </Section>
  );
}

interface MeterProps {
  label: string;
  used: number;
  limit?: number | null;
  show: (amount: number) => string;
}

function Meter({ label, used, limit, show }: MeterProps) {
  return (
    <div>
      <Group justify="space-between" gap="xs">
        <Text size="sm">{label}</Text>
        <Note>
          {limit == null
            ? `${show(used)} used, no limit`
            : used >= limit
              ? `all of ${show(limit)} used`
              : `${show(limit - used)} left of ${show(limit)}`}
        </Note>
      </Group>
      {limit != null && (
        <Progress
          mt={4}
          size="sm"
          aria-label={`${label} used`}
          color={used >= limit ? "red" : undefined}
          value={used >= limit ? 100 : (100 * used) / limit}
        />
      )}
    </div>
  );
}
