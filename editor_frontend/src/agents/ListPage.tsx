import { Anchor, Badge, Button, Group, SegmentedControl, Table, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Bot, Plus, UsersRound } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { withQuery } from "../api/client";
import { usePaged } from "../api/paging";
import { useMay } from "../api/people";
import type { AgentOrTeam } from "../api/schema";
import { WaitingLink } from "../approvals/WaitingLink";
import { createNamed } from "../library/creation";
import { useFilters } from "../ui/filters";
import { FormDialog } from "../ui/FormDialog";
import { Page } from "../ui/Page";
import { ListTable, PagedList } from "../ui/PagedList";
import { SearchBox } from "../ui/SearchBox";
import { Empty } from "../ui/States";
import { Time } from "../ui/Time";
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
        <SearchBox label={`Search ${kind}s`} initial={filters.get("q")} onSearch={(text) => filters.set("q", text)} />
        <SegmentedControl
          aria-label="Show"
          data={[
            { value: "", label: "In use" },
            { value: "true", label: "Archived" },
          ]}
          value={filters.get("archived")}
          onChange={(next) => filters.set("archived", next)}
        />
      </Group>
      <PagedList query={query} empty={empty}>
        {(all) => (
          <ListTable columns={["Name", "Status", kind === "team" ? "Members" : "Model", "Changed"]}>
            {all.map((entry) => (
              <Row key={entry.id} kind={kind} entry={entry} />
            ))}
          </ListTable>
        )}
      </PagedList>
      {creating && <NewDialog kind={kind} connection={connections?.[0]} onClose={() => setCreating(false)} />}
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
        <Anchor component={Link} href={`/${kind}s/${entry.id}/`} fw={600} size="sm">
          {entry.name}
        </Anchor>
        <Text size="xs" c="dimmed" lineClamp={2} maw={480}>
          {definition.textOf("description") ?? definition.textOf("instructions")}
        </Text>
      </Table.Td>
      <Table.Td>
        <Badge color={published ? "teal" : "gray"}>{published ? `Published v${published}` : "Draft"}</Badge>
      </Table.Td>
      <Table.Td>{members?.filter(Boolean).join(", ") ?? definition.textOf("model")}</Table.Td>
      <Table.Td data-label="Changed">
        <Time at={entry.updatedAt} />
      </Table.Td>
    </Table.Tr>
  );
}

function NewDialog({ kind, connection, onClose }: { kind: Kind; connection?: string; onClose: () => void }) {
  const [name, setName] = useState("");
  const [, navigate] = useLocation();
  const start = { ...KINDS[kind].blank, ...(kind === "agent" && connection ? { connection } : {}) };
  const create = useMutation({
    mutationFn: () => createNamed(`${kind}s/`, name.trim(), (id, name) => ({ id, name, ...start })),
    onSuccess: ({ id }) => navigate(`/${kind}s/${id}/`),
  });
  return (
    <FormDialog title={`New ${kind}`} action="Create" ready={!!name.trim()} mutation={create} onClose={onClose}>
      <TextInput
        label="Name"
        placeholder={KINDS[kind].example}
        data-autofocus
        maxLength={200}
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
