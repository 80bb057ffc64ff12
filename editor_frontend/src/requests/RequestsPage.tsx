import { Anchor, Box, Button, Group, Paper } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { Link } from "wouter";
import { withQuery } from "../api/client";
import { usePaged } from "../api/paging";
import type { RunSummary } from "../api/schema";
import { CallOutcomes } from "../runs/CallOutcomes";
import { callsQuery, mayHaveHappened } from "../runs/calls";
import { StatusBadge, StatusFilter, statusQuery } from "../runs/StatusBadge";
import { runTitle, whomOf } from "../runs/wording";
import { isolated } from "../ui/direction";
import { FilterSearch } from "../ui/FilterInputs";
import { useFilters } from "../ui/filters";
import { humanize, showTime } from "../flow/format";
import { Page } from "../ui/Page";
import { PagedList } from "../ui/PagedList";
import { Empty } from "../ui/States";
import { Caption, TypedText } from "../ui/text";
import { Time } from "../ui/Time";
import { nameOf } from "../ui/names";
import { Correct, Withdraw } from "../runs/Withdraw";

const REFRESH_MS = 5_000;
const MOST_WAITS = 3;

export default function RequestsPage() {
  const filters = useFilters();
  const path = withQuery("runs/?mine=true&limit=50", { q: filters.get("q"), ...statusQuery(filters.get("status")) });
  const query = usePaged<RunSummary>(["runs"], path, REFRESH_MS);
  const empty = (
    <Empty icon={<Send />} title={filters.any ? "No request matches" : "No requests yet"}>
      {filters.any ? "Try other words, or fewer filters." : "Start a flow, and you can follow it here."}
    </Empty>
  );
  return (
    <Page
      title="My requests"
      about="What you have started, and where each stands."
      width={760}
      actions={
        <Button component={Link} href="/flows/">
          New request
        </Button>
      }
    >
      <Group gap="xs">
        <FilterSearch label="Search requests" />
        <StatusFilter />
      </Group>
      <PagedList query={query} empty={empty}>
        {(runs) => runs.map((run) => <Request key={run.id} run={run} />)}
      </PagedList>
    </Page>
  );
}

function standing(run: RunSummary): string[] {
  if (run.status === "completed") return [humanize(run.outcome ?? "All done"), ...(run.message ? [run.message] : [])];
  if (run.sentBack) return [`${nameOf(run.sentBack.by)} sent it back to be corrected.`, run.sentBack.comment ?? ""];
  if (run.status === "cancelled") return ["It was stopped, and will go no further."];
  if (run.status === "failed") return [run.error?.message ?? ""];
  const waits = run.waitingFor.map(
    (wait) => `${wait.label}: waiting for ${whomOf(wait)}${wait.dueAt ? `, until ${showTime(wait.dueAt)}` : ""}`,
  );
  return waits.length ? [...new Set(waits)].slice(0, MOST_WAITS) : ["It is being carried out."];
}

function Request({ run }: { run: RunSummary }) {
  const title = runTitle(run);
  // Whoever sees a request fail may send it again, so they must see what went out.
  const isCutShort = (run.status === "failed" || run.status === "cancelled") && !run.sentBack;
  const calls = useQuery({ ...callsQuery(run.id, run.seq), enabled: isCutShort }).data;
  return (
    <Paper component="article" aria-label={title} withBorder p="md">
      <Group justify="space-between" align="flex-start" gap="xs">
        <Box miw={0} flex="1 1 260px">
          <Group gap="xs" mb={4}>
            <Anchor component={Link} href={`/requests/${run.id}/`} fw={600} miw={0}>
              {isolated(title)}
            </Anchor>
            <StatusBadge run={run} />
          </Group>
          {standing(run).map((line, index) => (
            <TypedText key={index} lineClamp={4}>
              {isolated(line)}
            </TypedText>
          ))}
          {isCutShort && calls && (
            <CallOutcomes calls={calls.results.filter(mayHaveHappened)} gap={calls.gap} forRequester />
          )}
          <Caption mt={4}>
            {title !== run.flowName && `${isolated(run.flowName)} `}#{run.number} · Sent <Time at={run.startedAt} />
          </Caption>
        </Box>
        <Correct run={run} />
        <Withdraw run={run} />
      </Group>
    </Paper>
  );
}
