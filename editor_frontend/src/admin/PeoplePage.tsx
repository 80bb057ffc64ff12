import { Avatar, Badge, Box, Button, Group, Table, Text } from "@mantine/core";
import { UserPlus } from "lucide-react";
import { useState } from "react";
import { usePaged } from "../api/paging";
import type { Person } from "../api/schema";
import { Page } from "../ui/Page";
import { ListTable, PagedList } from "../ui/PagedList";
import { PersonDialog } from "./PersonDialog";
import { ROLES, rolesToShow } from "./roles";

export default function PeoplePage() {
  const query = usePaged<Person>(["people"], "people/");
  const [dialog, setDialog] = useState<{ person?: Person }>();
  return (
    <Page
      title="People"
      about="Who can sign in, and what each of them may do."
      actions={
        <Button leftSection={<UserPlus size={16} />} onClick={() => setDialog({})}>
          Add a person
        </Button>
      }
    >
      <PagedList query={query} empty={null}>
        {(people) => (
          <ListTable columns={["Person", "Roles", "Groups", "Manager", "Actions"]}>
            {people.map((person) => (
              <PersonRow key={person.name} person={person} onChange={() => setDialog({ person })} />
            ))}
          </ListTable>
        )}
      </PagedList>
      {dialog && <PersonDialog person={dialog.person} onClose={() => setDialog(undefined)} />}
    </Page>
  );
}

function PersonRow({ person, onChange }: { person: Person; onChange: () => void }) {
  return (
    <Table.Tr>
      <Table.Td>
        <Group gap="sm" wrap="nowrap">
          <Avatar name={person.name} color="indigo" size={32} aria-hidden />
          <Box miw={0}>
            <Text size="sm" fw={600}>
              {person.name}
            </Text>
            <Text size="xs" c="dimmed">
              {person.email}
            </Text>
          </Box>
        </Group>
      </Table.Td>
      <Table.Td>
        <Group gap={4}>
          {!person.active && <Badge color="red">Cannot sign in</Badge>}
          {rolesToShow(person.roles).map((role) => (
            <Badge key={role} color={role === "member" ? "gray" : undefined}>
              {ROLES[role].label}
            </Badge>
          ))}
        </Group>
      </Table.Td>
      <Table.Td data-label="Groups">{person.groups.join(", ") || null}</Table.Td>
      <Table.Td data-label="Manager">{person.manager}</Table.Td>
      <Table.Td ta="right" ml="auto">
        <Button variant="default" size="xs" aria-label={`Change ${person.name}`} onClick={onChange}>
          Change
        </Button>
      </Table.Td>
    </Table.Tr>
  );
}
