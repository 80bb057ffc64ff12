import { Avatar, Badge, Box, Button, Group, Table, Text } from "@mantine/core";
import { usePaged } from "../../api/paging";
import type { Person, Role } from "../../api/schema";
import { ListTable, PagedList } from "../../ui/PagedList";
import { ROLES, rolesToShow } from "../roles";
import { PersonMenu } from "./PersonMenu";

export function PeopleTable({ onChange }: { onChange: (person: Person) => void }) {
  const query = usePaged<Person>(["people"], "people/");
  return (
    <PagedList query={query} empty={null}>
      {(people) => (
        <ListTable columns={["Person", "Roles", "Groups", "Manager", "Actions"]}>
          {people.map((person) => (
            <Table.Tr key={person.name}>
              <Who {...person} />
              <Table.Td data-label="Groups">{person.groups.join(", ") || null}</Table.Td>
              <Table.Td data-label="Manager">{person.manager}</Table.Td>
              <Table.Td ml="auto">
                <Group gap={4} justify="flex-end" wrap="nowrap">
                  <Button
                    variant="default"
                    size="xs"
                    aria-label={`Change ${person.name}`}
                    onClick={() => onChange(person)}
                  >
                    Change
                  </Button>
                  <PersonMenu person={person} />
                </Group>
              </Table.Td>
            </Table.Tr>
          ))}
        </ListTable>
      )}
    </PagedList>
  );
}

/** A row's first two cells: the person, and their roles. */
export function Who({
  name,
  email,
  roles,
  active,
}: {
  name: string;
  email: string | null;
  roles: Role[];
  active: boolean;
}) {
  return (
    <>
      <Table.Td>
        <Group gap="sm" wrap="nowrap">
          <Avatar name={name} color="indigo" size={32} aria-hidden />
          <Box miw={0}>
            <Text size="sm" fw={600}>
              {name}
            </Text>
            <Text size="xs" c="dimmed">
              {email}
            </Text>
          </Box>
        </Group>
      </Table.Td>
      <Table.Td>
        <Group gap={4}>
          {!active && <Badge color="red">Removed</Badge>}
          {rolesToShow(roles).map((role) => (
            <Badge key={role} color={role === "member" ? "gray" : undefined}>
              {ROLES[role].label}
            </Badge>
          ))}
        </Group>
      </Table.Td>
    </>
  );
}
