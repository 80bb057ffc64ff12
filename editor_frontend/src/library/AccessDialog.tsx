import { MultiSelect, Radio, Select, Stack, Text, type MultiSelectProps } from "@mantine/core";
import { useState } from "react";
import { useGroupNames } from "../admin/people/groupNames";
import { api } from "../api/client";
import { invalidate, useGetAll } from "../api/queries";
import type { FlowSummary, Person } from "../api/schema";
import { changesToSend } from "../ui/changes";
import { ActionDialog } from "../ui/FormDialog";
import { personOptions } from "../ui/names";
import { audienceInWords } from "./audience";

const LIMITS = [
  { value: "anyone", label: "Anyone in the workspace" },
  { value: "groups", label: "Only some groups", description: "This holds for authors and admins too." },
  {
    value: "flows",
    label: "Only other flows",
    description: "For a step, such as paying, that must never run without the approval before it.",
  },
] as const;

const mayOwn = ({ active, roles }: Person) => active && (roles.includes("author") || roles.includes("admin"));

function GroupsSelect(props: MultiSelectProps & { value: string[] }) {
  const data = [...new Set([...useGroupNames(), ...props.value])];
  return (
    <MultiSelect {...props} data={data} searchable nothingFoundMessage="An admin makes groups on the People page" />
  );
}

export function AccessDialog({ flow, onClose }: { flow: FlowSummary; onClose: () => void }) {
  const people = useGetAll<Person>(["people", "all"], "people/").data ?? [];
  const [opened] = useState(flow);
  const [owner, setOwner] = useState(flow.owner);
  const [startLimit, setLimit] = useState(flow.startLimit);
  const [groups, setGroups] = useState(flow.startGroups);
  const [viewerGroups, setViewers] = useState(flow.viewerGroups);
  const [editorGroups, setEditors] = useState(flow.editorGroups);
  const startGroups = startLimit === "groups" ? groups : [];
  const save = async () => {
    const current = await api.get<FlowSummary>(`flows/${flow.id}/`);
    const edited = { owner, startLimit, startGroups, viewerGroups, editorGroups };
    await api.patch(`flows/${flow.id}/access/`, changesToSend(opened, edited, current));
    await invalidate(["flows"]);
  };
  return (
    <ActionDialog
      title={`Access to “${flow.name}”`}
      action="Save"
      call={save}
      done="The change is saved."
      onClose={onClose}
    >
      <Select
        label="Owner"
        data={personOptions([flow.owner, ...people.filter(mayOwn).map((person) => person.name)])}
        description="They are told of every failed run, and decide who has access. They are always an editor."
        searchable
        allowDeselect={false}
        value={owner}
        onChange={(name) => setOwner(name ?? owner)}
      />
      <Radio.Group label="Who may start it" value={startLimit} onChange={setLimit}>
        <Stack gap="xs" mt="xs">
          {LIMITS.map((limit) => (
            <Radio key={limit.value} {...limit} />
          ))}
        </Stack>
      </Radio.Group>
      {startLimit === "groups" && <GroupsSelect label="Groups" value={groups} onChange={setGroups} />}
      <GroupsSelect
        label="Editors"
        description="Other authors can then neither change this flow, use it in theirs, nor see its runs."
        placeholder={editorGroups.length ? undefined : "Every author"}
        value={editorGroups}
        onChange={setEditors}
      />
      <GroupsSelect
        label="Viewers"
        description="They see its register and all its requests, whatever their role."
        placeholder={viewerGroups.length ? undefined : "Nobody else"}
        value={viewerGroups}
        onChange={setViewers}
      />
      <Text size="sm" role="status">
        {audienceInWords({ owner, viewerGroups, editorGroups })}
      </Text>
    </ActionDialog>
  );
}
