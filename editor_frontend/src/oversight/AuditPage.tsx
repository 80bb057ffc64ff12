import { Button, Checkbox, Group, NativeSelect, Table, Text, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { ScrollText, ShieldCheck } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { api, withQuery } from "../api/client";
import { useFlowChoices } from "../api/flows";
import { usePaged } from "../api/paging";
import { useMe } from "../api/people";
import { invalidate, useGetAll } from "../api/queries";
import type { AuditRecord, Schemas } from "../api/schema";
import { FilterSearch } from "../ui/FilterInputs";
import { useFilters } from "../ui/filters";
import { plural, showDate } from "../flow/format";
import { Page } from "../ui/Page";
import { ListTable, PagedList } from "../ui/PagedList";
import { CallButton, TextButton } from "../ui/buttons";
import { Empty } from "../ui/States";
import { InlineLink, PageLink } from "../ui/text";
import { Facts } from "../ui/ValueView";
import { actionsQuery } from "./actions";
import { ExportMenu, Finding } from "./AuditTools";
import { MadeFor } from "./MadeFor";
import { PublishedChanges, RecordDetails } from "./RecordDetails";
import classes from "./report.module.css";
import { Retention } from "./Retention";
import { useWorkspaceTime } from "../ui/useWorkspaceTime";
import { nameOf } from "../ui/names";

const FILTERS = ["q", "actor", "action", "flow", "called", "run", "since", "until"];

export default function AuditPage() {
  const filters = useFilters();
  const people = useGetAll<Schemas["AuditPerson"]>(["audit-people"], "audit/people/").data ?? [];
  const flows = useFlowChoices();
  const { timezone } = useMe().workspace;
  const actions = new Map(useQuery(actionsQuery).data?.map(({ action, label }) => [action, label]));
  const wanted = Object.fromEntries(FILTERS.map((key) => [key, filters.get(key)]));
  const query = usePaged<AuditRecord>(["audit"], withQuery("audit/", wanted));
  const check = useMutation({
    mutationFn: () => api.post<Schemas["Verification"]>("audit/verify/"),
    onSuccess: () => void invalidate(["audit"]),
  });
  const choices = (all: string, pairs: Iterable<[string, string]>) => [
    { value: "", label: all },
    ...Array.from(pairs, ([value, label]) => ({ value, label })),
  ];
  const count = plural(query.data?.length ?? 0, "record");
  const printed: [string, ReactNode][] = [
    ["Words", wanted.q],
    ["Who", nameOf(wanted.actor)],
    ["What", wanted.action && (actions.get(wanted.action) ?? wanted.action)],
    ["Flow", flows.find(({ value }) => value === wanted.flow)?.label ?? wanted.flow],
    ["Also", wanted.flow && wanted.called && "The flows, agents and teams that it calls"],
    ["Run", wanted.run],
    ["From", wanted.since && showDate(wanted.since, timezone)],
    ["To", wanted.until && showDate(wanted.until, timezone)],
    ["Printed here", query.hasNextPage ? `The newest ${count}. There are more.` : `${count}, which is all there are`],
  ];
  const empty = (
    <Empty icon={<ScrollText />} title="No record matches">
      {wanted.q && (
        <>
          The log has runs' titles, questions, answers and comments, but not their input.{" "}
          <InlineLink href={withQuery("/runs/", { q: wanted.q })}>Search the runs for it</InlineLink>
        </>
      )}
    </Empty>
  );
  return (
    <Page
      title="Audit log"
      about={
        <>
          <span className={classes.screenOnly}>
            Who did what, and when. All times are {timezone}. <Retention />
          </span>
          <span className={classes.printOnly}>
            <MadeFor at={query.dataUpdatedAt} />
          </span>
        </>
      }
      actions={
        <Group gap="xs" className={classes.screenOnly}>
          <CallButton variant="default" leftSection={<ShieldCheck size={16} />} mutation={check}>
            Verify the history
          </CallButton>
          <Button variant="default" component={Link} href="/audit/rules/">
            Approval rules
          </Button>
          <ExportMenu filters={wanted} />
        </Group>
      }
    >
      <Finding check={check} />
      <Group className={classes.screenOnly}>
        <FilterSearch label="Search the records" placeholder="Search by any words, or a run's id" />
      </Group>
      <Group gap="xs" align="flex-end" className={`filters ${classes.screenOnly}`}>
        <NativeSelect
          label="Who"
          data={choices(
            "Anyone",
            people.map(({ name, active }) => [name, active ? nameOf(name) : `${nameOf(name)} (removed)`]),
          )}
          {...filters.field("actor")}
        />
        <NativeSelect label="What" data={choices("Anything", actions)} {...filters.field("action")} />
        <NativeSelect label="Flow" data={[{ value: "", label: "Any flow" }, ...flows]} {...filters.field("flow")} />
        <TextInput label="From" type="date" max="9999-12-31" {...filters.field("since")} />
        <TextInput label="To" type="date" max="9999-12-31" {...filters.field("until")} />
        {wanted.flow && (
          <Checkbox
            label="With all that it calls"
            mb={8}
            checked={!!wanted.called}
            onChange={(event) => filters.set("called", event.currentTarget.checked ? "true" : "")}
          />
        )}
        {filters.any && (
          <Button variant="subtle" className={classes.screenOnly} onClick={() => filters.only({})}>
            {wanted.run ? "Show more than this run" : "Clear"}
          </Button>
        )}
      </Group>
      <div className={`${classes.sheet} ${classes.printOnly}`}>
        <Facts facts={printed.filter(([, value]) => !!value)} />
      </div>
      <PagedList query={query} empty={empty}>
        {(records) => (
          <div className={classes.log}>
            <ListTable columns={["What happened", "When", "Actions"]}>
              {records.map((record) => (
                <AuditRow
                  key={record.seq}
                  record={record}
                  onRun={wanted.run ? undefined : (run) => filters.only({ run })}
                />
              ))}
            </ListTable>
          </div>
        )}
      </PagedList>
    </Page>
  );
}

interface RowProps {
  record: AuditRecord;
  onRun?: (id: string) => void;
}

function AuditRow({ record, onRun }: RowProps) {
  const time = useWorkspaceTime();
  const [open, setOpen] = useState(false);
  const { runId, flowId } = record;
  const link = runId ? `/runs/${runId}/` : flowId && `/flows/${flowId}/`;
  return (
    <Table.Tr style={{ verticalAlign: "top" }}>
      <Table.Td>
        <b>{nameOf(record.actor ?? "Flowstudio")}</b> {record.summary}
        <span className={classes.printOnly}> (record&nbsp;{record.seq})</span>
        <PublishedChanges record={record} />
        {open && <RecordDetails record={record} />}
      </Table.Td>
      <Table.Td w={{ sm: 1 }}>
        <Text component="time" dateTime={record.at} size="sm" c="dimmed" textWrap="nowrap">
          {time(record.at)}
        </Text>
      </Table.Td>
      <Table.Td ml="auto">
        <Group gap="md" justify="flex-end" wrap="nowrap" style={{ whiteSpace: "nowrap" }}>
          {runId && onRun && <TextButton onClick={() => onRun(runId)}>Only this run</TextButton>}
          {link && <PageLink href={link}>{runId ? "Open run" : "Open flow"}</PageLink>}
          {Object.keys(record.details).length > 0 && (
            <TextButton aria-expanded={open} onClick={() => setOpen(!open)}>
              Details
            </TextButton>
          )}
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}
