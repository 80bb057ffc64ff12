import { Anchor, Badge, Group, NativeSelect, Table, Text } from "@mantine/core";
import { Activity } from "lucide-react";
import { Link } from "wouter";
import { withQuery } from "../api/client";
import { useFlowChoices } from "../api/flows";
import { usePaged } from "../api/paging";
import { useMay } from "../api/people";
import type { RunSummary } from "../api/schema";
import { isolated } from "../ui/direction";
import { FilterChip } from "../ui/FilterChip";
import { useFilters } from "../ui/filters";
import { humanize, showList } from "../flow/format";
import { Page } from "../ui/Page";
import { ListTable, PagedList } from "../ui/PagedList";
import { SearchBox } from "../ui/SearchBox";
import { Empty } from "../ui/States";
import { Time } from "../ui/Time";
import { AnyRestoredNotice } from "./RestoredNotice";
import { StatusBadge, STATUSES } from "./StatusBadge";
import { runTitle, whomOf } from "./wording";

const REFRESH_MS = 5_000;
const FILTERS = ["q", "flow", "status", "mine", "attention"];
const SWITCHES = { mine: "Started by me", attention: "Needs attention" };

export default function RunsPage() {
  const may = useMay();
  const filters = useFilters();
  const flows = useFlowChoices();
  const wanted = Object.fromEntries(FILTERS.map((key) => [key, filters.get(key)]));
  const query = usePaged<RunSummary>(["runs"], withQuery("runs/", wanted), REFRESH_MS);
  const q = filters.get("q");
  const inAuditLog = may.audit && q && (
    <Anchor component={Link} href={withQuery("/audit/", { q })} size="sm">
      Search the audit log, which has answers and comments too
    </Anchor>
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
        <SearchBox
          label="Search runs"
          placeholder="Search by title, details or id"
          initial={q}
          onSearch={(text) => filters.set("q", text)}
        />
        <NativeSelect
          aria-label="Flow"
          maw={220}
          data={[{ value: "", label: "All flows" }, ...flows]}
          {...filters.field("flow")}
        />
        <NativeSelect
          aria-label="Status"
          data={[{ value: "", label: "Any status" }, ...STATUSES.map((value) => ({ value, label: humanize(value) }))]}
          {...filters.field("status")}
        />
        {may.inspect &&
          Object.entries(SWITCHES).map(([name, label]) => (
            <FilterChip key={name} name={name}>
              {label}
            </FilterChip>
          ))}
      </Group>
      <PagedList query={query} empty={empty}>
        {(runs) => (
          <ListTable columns={["Run", "Status", "Where it stands", "Started by", "Started"]}>
            {runs.map((run) => (
              <RunRow key={run.id} run={run} />
            ))}
          </ListTable>
        )}
      </PagedList>
    </Page>
  );
}

function standing(run: RunSummary): string | undefined {
  if (run.waitingFor.length) return `Waits for ${showList([...new Set(run.waitingFor.map(whomOf))].slice(0, 3))}`;
  if (run.retriedAs) return "Retried";
  return run.outcome ? humanize(run.outcome) : run.error?.message;
}

function RunRow({ run }: { run: RunSummary }) {
  return (
    <Table.Tr>
      <Table.Td>
        <Anchor component={Link} href={`/runs/${run.id}/`} fw={600} size="sm" lineClamp={2}>
          {isolated(runTitle(run))}
        </Anchor>
        <Text size="xs" c="dimmed">
          {runTitle(run) !== run.flowName ? `${run.flowName}, version` : "Version"} {run.flowVersion}
        </Text>
      </Table.Td>
      <Table.Td>
        <Group gap={4}>
          <StatusBadge status={run.status} />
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
      <Table.Td data-label="By">{run.startedBy}</Table.Td>
      <Table.Td>
        <Time at={run.startedAt} />
      </Table.Td>
    </Table.Tr>
  );
}
