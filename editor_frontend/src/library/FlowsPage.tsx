import { Badge, Button, Group, Paper, SimpleGrid, Stack, Table, Title } from "@mantine/core";
import { BookOpen, Play, Plus, Workflow } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { withQuery } from "../api/client";
import { usePaged } from "../api/paging";
import { useMay, useMe } from "../api/people";
import type { FlowSummary } from "../api/schema";
import { WaitingLink } from "../approvals/WaitingLink";
import { blankFlow } from "../flow/blank";
import { showList } from "../flow/format";
import { ArchivedTabs, FilterSearch } from "../ui/FilterInputs";
import { useFilters } from "../ui/filters";
import { Page } from "../ui/Page";
import { ActionsCell, ListTable, PagedList } from "../ui/PagedList";
import { Empty } from "../ui/States";
import { Caption, Note, PageLink } from "../ui/text";
import { Time } from "../ui/Time";
import { nameOf } from "../ui/names";
import { FlowMenu } from "./FlowMenu";
import { ImportButton } from "./ImportButton";
import { NewDialog } from "./NewDialog";
import { limitInWords } from "./startLimit";

export default function FlowsPage() {
  const may = useMay();
  // An archived flow keeps its register, which only a group can open to someone in another role.
  const mayBeViewer = useMe().groups.length > 0;
  const filters = useFilters();
  const [creating, setCreating] = useState(false);
  const query = usePaged<FlowSummary>(
    ["flows"],
    withQuery("flows/", { q: filters.get("q"), archived: filters.get("archived") }),
  );
  const empty = filters.any ? (
    <Empty icon={<Workflow />} title="No flow matches" />
  ) : (
    <Empty icon={<Workflow />} title="No flows yet">
      {may.author ? "Make a new flow, or import one." : "Flows appear here once they are published."}
    </Empty>
  );
  return (
    <Page
      title="Flows"
      about={may.inspect ? "How work gets done here, step by step." : "Choose what you want to start."}
      actions={
        may.author && (
          <>
            <ImportButton />
            <Button leftSection={<Plus size={16} />} onClick={() => setCreating(true)}>
              New flow
            </Button>
          </>
        )
      }
    >
      <Group gap="xs">
        <FilterSearch label="Search flows" />
        {(may.inspect || mayBeViewer) && <ArchivedTabs />}
        <WaitingLink />
      </Group>
      <PagedList query={query} empty={empty}>
        {(flows) =>
          may.inspect ? (
            <ListTable columns={["Flow", "Status", "Owner", "Last run", "Actions"]}>
              {flows.map((flow) => (
                <FlowRow key={flow.id} flow={flow} />
              ))}
            </ListTable>
          ) : (
            <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }}>
              {flows.map((flow) => (
                <FlowTile key={flow.id} flow={flow} />
              ))}
            </SimpleGrid>
          )
        }
      </PagedList>
      {creating && (
        <NewDialog kind="flow" example="Travel request" blank={blankFlow} onClose={() => setCreating(false)} />
      )}
    </Page>
  );
}

function StartButton({ flow }: { flow: FlowSummary }) {
  return (
    <Button
      component={Link}
      href={`/flows/${flow.id}/start/`}
      variant="light"
      size="xs"
      leftSection={<Play size={13} />}
      aria-label={`Start ${flow.name}`}
    >
      Start
    </Button>
  );
}

function RegisterButton({ flow }: { flow: FlowSummary }) {
  return (
    <Button
      component={Link}
      href={`/flows/${flow.id}/register/`}
      variant="default"
      size="xs"
      leftSection={<BookOpen size={13} />}
      aria-label={`Register of ${flow.name}`}
    >
      Register
    </Button>
  );
}

function FlowRow({ flow }: { flow: FlowSummary }) {
  const published = flow.publishedVersion;
  return (
    <Table.Tr>
      <Table.Td>
        <PageLink href={`/flows/${flow.id}/`} fw={600}>
          {flow.name}
        </PageLink>
        <Caption lineClamp={2} maw={480}>
          {flow.description}
        </Caption>
      </Table.Td>
      <Table.Td>
        <Badge color={published ? "teal" : "gray"}>{published ? `Published v${published}` : "Draft"}</Badge>
        {published && published !== flow.newestVersion && <Caption>v{flow.newestVersion} is not published</Caption>}
        <Caption>{limitInWords(flow)}</Caption>
        {flow.editorGroups.length > 0 && <Caption>Edited only by {showList(flow.editorGroups)}.</Caption>}
      </Table.Td>
      <Table.Td data-label="Owner">{nameOf(flow.owner)}</Table.Td>
      <Table.Td data-label="Last run">{flow.lastRunAt ? <Time at={flow.lastRunAt} /> : "Never"}</Table.Td>
      <ActionsCell>
        {published && !flow.archived && flow.mayStart && <StartButton flow={flow} />}
        {flow.maySeeRequests && (published || flow.lastRunAt) && <RegisterButton flow={flow} />}
        <FlowMenu flow={flow} />
      </ActionsCell>
    </Table.Tr>
  );
}

function FlowTile({ flow }: { flow: FlowSummary }) {
  return (
    <Paper withBorder p="lg">
      <Stack gap="xs" h="100%" align="flex-start">
        <Title order={2} fz="md">
          {flow.name}
        </Title>
        <Note flex={1}>{flow.description}</Note>
        <Group gap="xs">
          {flow.mayStart && !flow.archived && <StartButton flow={flow} />}
          {flow.maySeeRequests && <RegisterButton flow={flow} />}
        </Group>
      </Stack>
    </Paper>
  );
}
