import { Anchor, Box, Button, Group, NativeSelect, Table, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { withQuery } from "../api/client";
import { allFlowsQuery } from "../api/flows";
import { usePaged } from "../api/paging";
import { useDirectory } from "../api/people";
import type { AuditRecord } from "../api/schema";
import { useFilters } from "../ui/filters";
import { showTime } from "../ui/format";
import { Page } from "../ui/Page";
import { ListTable, PagedList } from "../ui/PagedList";
import { Empty } from "../ui/States";
import { ValueView } from "../ui/ValueView";
import { ACTIONS, deedInWords } from "./auditWording";

const FILTERS = ["actor", "action", "flow", "run", "since", "until"];

export default function AuditPage() {
  const filters = useFilters();
  const people = useDirectory().data?.people ?? [];
  const flowNames = new Map(useQuery(allFlowsQuery).data?.map(({ id, name }) => [id, name]));
  const wanted = Object.fromEntries(FILTERS.map((key) => [key, filters.get(key)]));
  const query = usePaged<AuditRecord>(["audit"], withQuery("audit/", wanted));
  const choices = (all: string, pairs: Iterable<[string, string]>) => [
    { value: "", label: all },
    ...Array.from(pairs, ([value, label]) => ({ value, label })),
  ];
  return (
    <Page title="Audit log" about="Who did what, and when. Nobody can change or remove a record.">
      <Group gap="xs" align="flex-end" className="filters">
        <NativeSelect
          label="Who"
          data={choices(
            "Anyone",
            people.map((name) => [name, name]),
          )}
          {...filters.field("actor")}
        />
        <NativeSelect label="What" data={choices("Anything", Object.entries(ACTIONS))} {...filters.field("action")} />
        <NativeSelect label="Flow" data={choices("Any flow", flowNames)} {...filters.field("flow")} />
        <TextInput label="From" type="date" max="9999-12-31" {...filters.field("since")} />
        <TextInput label="To" type="date" max="9999-12-31" {...filters.field("until")} />
        {filters.any && (
          <Button component={Link} href="/audit/" variant="subtle">
            {filters.get("run") ? "Show more than this run" : "Clear"}
          </Button>
        )}
      </Group>
      <PagedList query={query} empty={<Empty icon={<ScrollText />} title="No record matches" />}>
        {(records) => (
          <ListTable columns={["What happened", "When", "Actions"]}>
            {records.map((record) => (
              <AuditRow
                key={record.seq}
                record={record}
                flowName={flowNames.get(record.flowId ?? "") ?? record.flowId ?? ""}
              />
            ))}
          </ListTable>
        )}
      </PagedList>
    </Page>
  );
}

function AuditRow({ record, flowName }: { record: AuditRecord; flowName: string }) {
  const [open, setOpen] = useState(false);
  const link = record.runId ? `/runs/${record.runId}/` : record.flowId && `/flows/${record.flowId}/`;
  return (
    <Table.Tr style={{ verticalAlign: "top" }}>
      <Table.Td>
        <b>{record.actor ?? "Flowstudio"}</b> {deedInWords(record, flowName)}
        {open && (
          <Box className="nested" mt="xs">
            <ValueView value={record.details} />
          </Box>
        )}
      </Table.Td>
      <Table.Td w={1}>
        <Text component="time" dateTime={record.at} size="sm" c="dimmed" textWrap="nowrap">
          {showTime(record.at)}
        </Text>
      </Table.Td>
      <Table.Td ml="auto">
        <Group gap="md" justify="flex-end" wrap="nowrap" style={{ whiteSpace: "nowrap" }}>
          {link && (
            <Anchor component={Link} href={link} size="sm">
              {record.runId ? "Open run" : "Open flow"}
            </Anchor>
          )}
          {Object.keys(record.details).length > 0 && (
            <Anchor component="button" size="sm" aria-expanded={open} onClick={() => setOpen(!open)}>
              Details
            </Anchor>
          )}
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}
