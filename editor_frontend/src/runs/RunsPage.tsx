import { Badge, Group, Table, Text } from "@mantine/core";
import { Activity } from "lucide-react";
import { withQuery } from "../api/client";
import { useFlowChoices } from "../api/flows";
import { usePaged } from "../api/paging";
import { useMay } from "../api/people";
import type { RunSummary } from "../api/schema";
import { isolated } from "../ui/direction";
import { FilterChip, FilterSearch, FlowFilter } from "../ui/FilterInputs";
import { useFilters } from "../ui/filters";
import { humanize, showList } from "../flow/format";
import { Page } from "../ui/Page";
import { PagedTable, TimeCell } from "../ui/PagedList";
import { Empty } from "../ui/States";
import { Caption, PageLink } from "../ui/text";
import { nameOf } from "../ui/names";
import { AnyRestoredNotice } from "./RestoredNotice";
import { StatusBadge, StatusFilter, statusQuery } from "./StatusBadge";
import { runTitle, whomOf } from "./wording";

const REFRESH_MS = 5_000;
const FILTERS = ["q", "flow", "mine", "attention"];
const SWITCHES = { mine: "Started by me", attention: "Needs attention" };

export default function RunsPage() {
  const may = useMay();
  const filters = useFilters();
  const flows = useFlowChoices();
  const wanted = Object.fromEntries(FILTERS.map((key) => [key, filters.get(key)]));
  const query = usePaged<RunSummary>(
    ["runs"],
    withQuery("runs/", { ...wanted, ...statusQuery(filters.get("status")) }),
    REFRESH_MS,
  );
  const q = filters.get("q");
  const inAuditLog = may.audit && q && (
    <PageLink href={withQuery("/audit/", { q })}>Search the audit log, which has answers and comments too</PageLink>
  );
  const empty = (
    <Empty icon={<Activity />} title={filters.any ? "No run matches" : "No runs yet"} action={inAuditLog}>
      {!filters.any && "Start a flow, and you can follow it here."}
      {q && "A search looks at a run’s title, its id, the details that it was started with and its closing message. "}
      {filters.any && "Try other words, or fewer filters."}
    </Empty>
  );
  return (
    <Page
      title="Runs"
      about={may.inspect ? "Everything that was started, newest first." : "What you have started, newest first."}
    >
      {may.inspect && <AnyRestoredNotice />}
      <Group gap="xs">
        <FilterSearch label="Search runs" placeholder="Search by title, details, #number or id" />
        <FlowFilter maw={220} flows={flows} />
        <StatusFilter />
        {may.inspect &&
          Object.entries(SWITCHES).map(([name, label]) => (
            <FilterChip key={name} name={name}>
              {label}
            </FilterChip>
          ))}
      </Group>
      <PagedTable query={query} empty={empty} columns={["Run", "Status", "Where it stands", "Started by", "Started"]}>
        {(run) => <RunRow key={run.id} run={run} />}
      </PagedTable>
    </Page>
  );
}

function standing(run: RunSummary): string | undefined {
  if (run.waitingFor.length) return `Waits for ${showList([...new Set(run.waitingFor.map(whomOf))].slice(0, 3))}`;
  if (run.sentBack) return `Sent back by ${nameOf(run.sentBack.by)}`;
  return run.outcome ? humanize(run.outcome) : run.error?.message;
}

function RunRow({ run }: { run: RunSummary }) {
  return (
    <Table.Tr>
      <Table.Td>
        <PageLink href={`/runs/${run.id}/`} fw={600} lineClamp={2}>
          {isolated(runTitle(run))}
        </PageLink>
        <Caption>
          {runTitle(run) !== run.flowName && `${run.flowName} `}#{run.number}, version {run.flowVersion}
        </Caption>
      </Table.Td>
      <Table.Td>
        <Group gap={4}>
          <StatusBadge run={run} />
          {run.needsAttention && (
            <Badge color="orange" miw="max-content">
              Needs attention
            </Badge>
          )}
        </Group>
      </Table.Td>
      <Table.Td>
        <Text size="sm" lineClamp={2} maw={320}>
          {standing(run)}
        </Text>
      </Table.Td>
      <Table.Td data-label="By">{nameOf(run.startedBy)}</Table.Td>
      <TimeCell at={run.startedAt} />
    </Table.Tr>
  );
}
