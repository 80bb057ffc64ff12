import { Badge, Button, Group, SegmentedControl, Table } from "@mantine/core";
import { Bot, Plus, UsersRound } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { withQuery } from "../api/client";
import { usePaged } from "../api/paging";
import { useMay } from "../api/people";
import type { AgentOrTeam } from "../api/schema";
import { WaitingLink } from "../approvals/WaitingLink";
import { NewDialog } from "../library/NewDialog";
import { ArchivedTabs, FilterSearch } from "../ui/FilterInputs";
import { useFilters } from "../ui/filters";
import { Page } from "../ui/Page";
import { PagedTable, TimeCell } from "../ui/PagedList";
import { Empty } from "../ui/States";
import { Caption, PageLink } from "../ui/text";
import { bind } from "../models/binding";
import { NoProvider, useModelConnections } from "../models/inputs";
import { type Kind, KINDS } from "./kinds";

export default function ListPage() {
  const [path, navigate] = useLocation();
  const kind: Kind = path.startsWith("/teams") ? "team" : "agent";
  const may = useMay();
  const filters = useFilters();
  const connections = useModelConnections();
  const [creating, setCreating] = useState(location.hash === "#new");
  const query = usePaged<AgentOrTeam>(
    [kind],
    withQuery(`${kind}s/`, { q: filters.get("q"), archived: filters.get("archived") }),
  );
  const connection = kind === "agent" && connections?.[0];
  const blank = (id: string, name: string) => ({ id, name, ...KINDS[kind].blank, ...(connection && { connection }) });
  const empty = (
    <Empty
      icon={kind === "team" ? <UsersRound /> : <Bot />}
      title={filters.any ? `No ${kind} matches` : `No ${kind}s yet`}
    >
      {!filters.any && `Once one is published, a flow can use it in the step “Ask an AI ${kind}”.`}
    </Empty>
  );
  return (
    <Page
      title={KINDS[kind].title}
      about={KINDS[kind].about}
      actions={
        <>
          <WaitingLink />
          {may.author && (
            <Button leftSection={<Plus size={16} />} onClick={() => setCreating(true)}>
              New {kind}
            </Button>
          )}
        </>
      }
    >
      {connections?.length === 0 && <NoProvider />}
      <Group gap="xs">
        <SegmentedControl
          aria-label="Agents or teams"
          data={[
            { value: "agent", label: "Agents" },
            { value: "team", label: "Teams" },
          ]}
          value={kind}
          onChange={(next) => navigate(`/${next}s/`)}
        />
        <FilterSearch label={`Search ${kind}s`} />
        <ArchivedTabs />
      </Group>
      <PagedTable
        query={query}
        empty={empty}
        columns={["Name", "Status", kind === "team" ? "Members" : "Model", "Changed"]}
      >
        {(entry) => <Row key={entry.id} kind={kind} entry={entry} />}
      </PagedTable>
      {creating && (
        <NewDialog kind={kind} example={KINDS[kind].example} blank={blank} onClose={() => setCreating(false)} />
      )}
    </Page>
  );
}

function Row({ kind, entry }: { kind: Kind; entry: AgentOrTeam }) {
  const definition = bind(entry.definition, [], () => undefined);
  const members = definition.listOf("members")?.map((_, index) => definition.item("members", index).textOf("name"));
  const published = entry.publishedVersion;
  return (
    <Table.Tr>
      <Table.Td>
        <PageLink href={`/${kind}s/${entry.id}/`} fw={600}>
          {entry.name}
        </PageLink>
        <Caption lineClamp={2} maw={480}>
          {definition.textOf("description") ?? definition.textOf("instructions")}
        </Caption>
      </Table.Td>
      <Table.Td>
        <Badge color={published ? "teal" : "gray"}>{published ? `Published v${published}` : "Draft"}</Badge>
      </Table.Td>
      <Table.Td>{members?.filter(Boolean).join(", ") ?? definition.textOf("model")}</Table.Td>
      <TimeCell label="Changed" at={entry.updatedAt} />
    </Table.Tr>
  );
}
