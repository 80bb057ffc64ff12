import { Checkbox, MultiSelect, Select, SimpleGrid } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useGroupNames } from "../admin/people/groupNames";
import { api } from "../api/client";
import { useFlowChoices } from "../api/flows";
import { invalidate, useGetAll } from "../api/queries";
import type { AgentOrTeam, Person, Schemas } from "../api/schema";
import type { DataTable } from "../api/tables";
import { SecondaryButton } from "../ui/buttons";
import { changesToSend } from "../ui/changes";
import { Dialog, FormDialog } from "../ui/FormDialog";
import { personOptions } from "../ui/names";
import { notifyDone } from "../ui/notify";
import { Sentences } from "../ui/Sentences";
import { Caution, Intro } from "../ui/text";

type Access = DataTable["access"];
type Named = Exclude<keyof Access, "owner" | "onlyFlows">;

const mayOwn = ({ active, roles }: Person) => active && (roles.includes("author") || roles.includes("admin"));

export function RightsDialog({ table, onClose }: { table: DataTable; onClose: () => void }) {
  const [opened] = useState(table.access);
  const [access, setAccess] = useState(opened);
  const people = useGetAll<Person>(["people", "all"], "people/").data ?? [];
  const groups = useGroupNames().map((name) => ({ value: name, label: name }));
  const flows = useFlowChoices();
  const agents = (useGetAll<AgentOrTeam>(["agent", "all"], "agents/").data ?? []).map(({ id, name }) => ({
    value: id,
    label: name,
  }));
  const save = useMutation({
    mutationFn: async () => {
      const current = await api.get<DataTable>(`tables/${table.id}/`);
      const changes = changesToSend(opened, access, current.access);
      return api.patch<Schemas["TableWithBreaks"]>(`tables/${table.id}/access/`, changes);
    },
    onSuccess: async ({ breaks }) => {
      if (!breaks.length) onClose();
      notifyDone("The rights are saved.");
      await invalidate(["table", table.id], ["tables"]);
    },
  });
  if (save.data?.breaks.length)
    return (
      <Dialog title="Saved, but flows are shut out" onClose={onClose}>
        <Caution>
          <Sentences sentences={save.data.breaks} />
        </Caution>
        <SecondaryButton ml="auto" onClick={() => save.reset()}>
          Go back to the rights
        </SecondaryButton>
      </Dialog>
    );

  const names = (key: Named, label: string, known: { value: string; label: string }[]) => (
    <MultiSelect
      label={label}
      data={[...known, ...access[key].filter((name) => !known.some(({ value }) => value === name))]}
      searchable
      nothingFoundMessage={known === groups ? "An admin makes groups on the People page" : "None has that name"}
      value={access[key]}
      onChange={(chosen) => setAccess({ ...access, [key]: chosen })}
    />
  );
  return (
    <FormDialog title={`Who may use “${table.name}”`} action="Save" size="lg" mutation={save} onClose={onClose}>
      <Select
        label="Owner"
        description="The owner and the admins set its columns and these rights."
        data={personOptions([opened.owner, ...people.filter(mayOwn).map(({ name }) => name)])}
        searchable
        allowDeselect={false}
        value={access.owner}
        onChange={(owner) => owner && setAccess({ ...access, owner })}
      />
      <Intro title="People" order={3}>
        The owner and the admins read and edit its rows, and auditors read them.
      </Intro>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {names("readerGroups", "Groups that may read", groups)}
        {names("editorGroups", "Groups that may edit", groups)}
      </SimpleGrid>
      <Checkbox
        label="Only flows may change its rows"
        description="Nobody edits or imports by hand, not even an admin. A change then needs whatever approval its flow asks for."
        checked={access.onlyFlows}
        onChange={() => setAccess({ ...access, onlyFlows: !access.onlyFlows })}
      />
      <Intro title="Flows" order={3}>
        A flow that is not named here can do what the author who saved it may do by hand.
      </Intro>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {names("readerFlows", "Flows that may read", flows)}
        {names("editorFlows", "Flows that may edit", flows)}
      </SimpleGrid>
      {agents.length + access.readerAgents.length + access.editorAgents.length > 0 && (
        <>
          <Intro title="AI agents" order={3}>
            An agent must be named here, and its flow must have the right too.
          </Intro>
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            {names("readerAgents", "Agents that may read", agents)}
            {names("editorAgents", "Agents that may edit", agents)}
          </SimpleGrid>
        </>
      )}
    </FormDialog>
  );
}
