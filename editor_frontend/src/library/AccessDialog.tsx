import { MultiSelect, Radio, Select, Stack } from "@mantine/core";
import { useState } from "react";
import { useGroupNames } from "../admin/people/groupNames";
import { api } from "../api/client";
import { invalidate, useGetAll } from "../api/queries";
import type { FlowSummary, Person } from "../api/schema";
import { changesToSend } from "../ui/changes";
import { ActionDialog } from "../ui/FormDialog";
import { personOptions } from "../ui/names";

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

export function AccessDialog({ flow, onClose }: { flow: FlowSummary; onClose: () => void }) {
  const people = useGetAll<Person>(["people", "all"], "people/").data ?? [];
  const known = useGroupNames();
  const [opened] = useState(flow);
  const [owner, setOwner] = useState(flow.owner);
  const [startLimit, setLimit] = useState(flow.startLimit);
  const [groups, setGroups] = useState(flow.startGroups);
  const startGroups = startLimit === "groups" ? groups : [];
  const save = async () => {
    const current = await api.get<FlowSummary>(`flows/${flow.id}/`);
    await api.patch(`flows/${flow.id}/access/`, changesToSend(opened, { owner, startLimit, startGroups }, current));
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
        description="They are told of every failed run, and decide who may start it."
        data={personOptions([flow.owner, ...people.filter(mayOwn).map((person) => person.name)])}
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
      {startLimit === "groups" && (
        <MultiSelect
          label="Groups"
          data={[...new Set([...known, ...groups])]}
          searchable
          nothingFoundMessage="An admin makes groups on the People page"
          value={groups}
          onChange={setGroups}
        />
      )}
    </ActionDialog>
  );
}
