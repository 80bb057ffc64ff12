import { Avatar, Badge, Box, Group, Table } from "@mantine/core";
import { usePaged } from "../../api/paging";
import type { Person, Role } from "../../api/schema";
import { ActionsCell, PagedTable } from "../../ui/PagedList";
import { SmallButton } from "../../ui/buttons";
import { Caption, Subheading } from "../../ui/text";
import { ROLES, rolesToShow } from "../roles";
import { nameOf } from "../../ui/names";
import { PersonMenu } from "./PersonMenu";

export function PeopleTable({ onChange }: { onChange: (person: Person) => void }) {
  const query = usePaged<Person>(["people"], "people/");
  return (
    <PagedTable query={query} empty={null} columns={["Person", "Roles", "Groups", "Manager", "Actions"]}>
      {(person) => (
        <Table.Tr key={person.name}>
          <Who {...person} />
          <Table.Td data-label="Groups">{person.groups.join(", ") || null}</Table.Td>
          <Table.Td data-label="Manager">{person.manager && nameOf(person.manager)}</Table.Td>
          <ActionsCell>
            <SmallButton aria-label={`Change ${person.name}`} onClick={() => onChange(person)}>
              Change
            </SmallButton>
            <PersonMenu person={person} />
          </ActionsCell>
        </Table.Tr>
      )}
    </PagedTable>
  );
}

interface WhoProps {
  name: string;
  fullName?: string;
  email: string | null;
  roles: Role[];
  active: boolean;
}

/** A row's first two cells: the person, and their roles. */
export function Who({ name, fullName, email, roles, active }: WhoProps) {
  return (
    <>
      <Table.Td>
        <Group gap="sm" wrap="nowrap">
          <Avatar name={fullName ?? name} color="indigo" size={32} aria-hidden />
          <Box miw={0}>
            <Subheading>{fullName ?? name}</Subheading>
            <Caption>{[fullName && name !== email && name, email].filter(Boolean).join(" · ")}</Caption>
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
