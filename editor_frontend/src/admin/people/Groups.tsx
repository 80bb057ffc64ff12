import { Group, MultiSelect, Table, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { Plus, UsersRound } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import { getAll, usePaged } from "../../api/paging";
import { useDirectory } from "../../api/people";
import type { Schemas } from "../../api/schema";
import { changesToSend } from "../../ui/changes";
import { ActionDialog } from "../../ui/FormDialog";
import { useAction } from "../../ui/notify";
import { ActionsCell, PagedTable } from "../../ui/PagedList";
import { SecondaryButton, SmallButton } from "../../ui/buttons";
import { Empty } from "../../ui/States";
import { Note } from "../../ui/text";
import { nameOf, personOptions } from "../../ui/names";
import { refreshPeople } from "./refresh";

type Summary = Schemas["GroupSummary"];

export function Groups() {
  const query = usePaged<Summary>(["groups"], "groups/");
  const [dialog, setDialog] = useState<{ group?: Summary }>();
  const remove = useAction((id: number) => api.delete(`groups/${id}/`), refreshPeople);
  return (
    <>
      <Group justify="space-between">
        <Note>A flow can ask a whole group, or let only some groups start it.</Note>
        <SecondaryButton leftSection={<Plus size={16} />} onClick={() => setDialog({})}>
          New group
        </SecondaryButton>
      </Group>
      <PagedTable
        query={query}
        empty={<Empty icon={<UsersRound />} title="No groups yet" />}
        columns={["Group", "People", "Actions"]}
      >
        {(group) => (
          <Table.Tr key={group.id}>
            <Table.Td fw={600}>{group.name}</Table.Td>
            <Table.Td data-label="People">{group.members.map(nameOf).join(", ") || "Nobody"}</Table.Td>
            <ActionsCell>
              {!group.members.length && (
                <SmallButton aria-label={`Delete ${group.name}`} onClick={() => remove.mutate(group.id)}>
                  Delete
                </SmallButton>
              )}
              <SmallButton aria-label={`Change ${group.name}`} onClick={() => setDialog({ group })}>
                Change
              </SmallButton>
            </ActionsCell>
          </Table.Tr>
        )}
      </PagedTable>
      {dialog && <GroupDialog group={dialog.group} onClose={() => setDialog(undefined)} />}
    </>
  );
}

function GroupDialog({ group, onClose }: { group?: Summary; onClose: () => void }) {
  const people = useDirectory().data?.people ?? [];
  const [name, setName] = useInputState(group?.name ?? "");
  const [members, setMembers] = useState(group?.members ?? []);
  const save = async () => {
    if (!group) return api.post("groups/", { name, members });
    const current = (await getAll<Summary>("groups/")).find(({ id }) => id === group.id);
    const changes = changesToSend(group, { members }, current);
    return changes.members && api.patch(`groups/${group.id}/`, changes);
  };
  return (
    <ActionDialog
      title={group ? `Change ${group.name}` : "New group"}
      action="Save"
      ready={!!name.trim()}
      call={() => save().then(refreshPeople)}
      onClose={onClose}
    >
      {!group && (
        <TextInput
          label="Name"
          description="Flows go by it, so it cannot be changed later."
          data-autofocus
          value={name}
          onChange={setName}
        />
      )}
      <MultiSelect
        label="People"
        data={personOptions([...people, ...members])}
        searchable
        limit={100}
        hidePickedOptions
        value={members}
        onChange={setMembers}
      />
    </ActionDialog>
  );
}
