import { Anchor, Badge, Group, Progress, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api } from "../../api/client";
import type { Json } from "../../api/json";
import type { ReplayReport } from "../../api/schema";
import { plural } from "../../flow/format";
import { Section } from "../../ui/Page";
import { Pending } from "../../ui/States";
import { Note } from "../../ui/text";
import { useFirst } from "../../ui/useFirst";
import { verdictsQuery } from "../testing/tests";
import { tally, Verdict } from "../testing/Verdict";
import { Changes } from "../../changes/Changes";
import type { useChangesSincePublished } from "../../changes/comparison";

interface Props {
  flowId: string;
  version: number;
  definition: Json | undefined;
  changes: ReturnType<typeof useChangesSincePublished>;
}

/** What publishing would change: in the flow, in its tests, and in the runs that it has had. */
export function Consequences({ flowId, version, definition, changes }: Props) {
  const { published, comparison, query } = changes;
  const tests = useQuery(verdictsQuery(flowId, definition));
  const replay = useQuery({
    queryKey: ["replay", flowId, version],
    queryFn: ({ signal }) => api.post<ReplayReport>(`flows/${flowId}/replay/`, { version }, { signal }),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const verdicts = tests.data?.results;
  return (
    <Stack gap="xs">
      <Section title={published ? `Changes since version ${published}` : "Changes"}>
        {published === 0 ? (
          <Text size="sm">This is the first time that the flow is published.</Text>
        ) : comparison ? (
          <Changes comparison={comparison} />
        ) : (
          <Pending query={query} />
        )}
      </Section>
      <Section title="Tests">
        {verdicts ? (
          <Text size="sm">{verdicts.length ? tally(verdicts) : "This flow has no saved tests."}</Text>
        ) : (
          <Pending query={tests} />
        )}
        <ul className="plain-list">
          {verdicts?.map((verdict) => !verdict.passed && <Verdict key={verdict.id} verdict={verdict} />)}
        </ul>
      </Section>
      <Section title="Past runs, replayed">
        {replay.data ? <PastRuns report={replay.data} /> : <Pending query={replay} />}
      </Section>
    </Stack>
  );
}

const VERDICTS = [
  { verdict: "different", color: "orange", label: "would differ" },
  { verdict: "undetermined", color: "gray", label: "cannot be told" },
  { verdict: "same", color: "teal", label: "would end the same" },
] as const;

function PastRuns({ report }: { report: ReplayReport }) {
  if (!report.runs.length) return <Text size="sm">There are no finished runs to try it on yet.</Text>;
  const groups = VERDICTS.filter(({ verdict }) => report[verdict] > 0);
  return (
    <Stack gap="xs">
      <Text size="sm">{report.summary.join(" ")}</Text>
      <Progress.Root aria-hidden>
        {groups.map(({ verdict, color }) => (
          <Progress.Section key={verdict} color={color} value={(100 * report[verdict]) / report.runs.length} />
        ))}
      </Progress.Root>
      {groups.map(({ verdict, color, label }) => (
        <details key={verdict}>
          <summary>
            <Badge color={color} component="span" style={{ cursor: "pointer" }}>
              {plural(report[verdict], "run")} {label}
            </Badge>
          </summary>
          <Runs runs={report.runs.filter((run) => run.verdict === verdict)} />
        </details>
      ))}
    </Stack>
  );
}

function Runs({ runs }: { runs: ReplayReport["runs"] }) {
  const [first, more] = useFirst(runs, 10);
  return (
    <Stack gap={4} pl="md" pt={4} align="flex-start">
      {first.map(({ id, title, reason }) => (
        <Group key={id} gap="0 8px">
          <Anchor href={`/runs/${id}/`} target="_blank" size="sm">
            {title || "A run"}
          </Anchor>
          <Note>{reason}</Note>
        </Group>
      ))}
      {more}
    </Stack>
  );
}
