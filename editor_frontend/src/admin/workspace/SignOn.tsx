import { Group, MultiSelect, SimpleGrid, Stack, TagsInput, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import { useGet } from "../../api/queries";
import type { Role, Schemas } from "../../api/schema";
import { changesToSend } from "../../ui/changes";
import { notifyDone } from "../../ui/notify";
import { Section } from "../../ui/Page";
import { CallButton, RemoveButton, SecondaryButton } from "../../ui/buttons";
import { Failure, Pending } from "../../ui/States";
import { Note } from "../../ui/text";
import { useGroupNames } from "../people/groupNames";
import { ROLES } from "../roles";

type Mapping = Schemas["MappedGroup"];
const PATH = "workspace/sign-on/";
const ROLE_CHOICES = Object.entries(ROLES).map(([value, { label }]) => ({ value: value as Role, label }));

export function SignOn() {
  const query = useGet<Schemas["SignOn"]>(["sign-on"], PATH);
  const { data } = query;
  return (
    <Section title="Single sign-on">
      {!data ? (
        <Pending query={query} />
      ) : data.provider ? (
        <Mappings provider={data.provider} saved={data.mappings} onSaved={query.refetch} />
      ) : (
        <Note style={{ overflowWrap: "anywhere" }}>
          It is off. Whoever runs this server can connect your company's OpenID Connect provider, which should send
          people back to {data.redirectUri}
        </Note>
      )}
    </Section>
  );
}

interface MappingsProps {
  provider: string;
  saved: Mapping[];
  onSaved: () => Promise<unknown>;
}

function Mappings({ provider, saved, onSaved }: MappingsProps) {
  const groups = useGroupNames();
  const [draft, setDraft] = useState<{ opened: Mapping[]; edited: Mapping[] }>();
  const mappings = draft?.edited ?? saved;
  const edit = (edited: Mapping[]) => setDraft({ opened: draft?.opened ?? saved, edited });
  const change = (at: number, part: Partial<Mapping>) =>
    edit(mappings.map((rule, index) => (index === at ? { ...rule, ...part } : rule)));
  const save = useMutation({
    mutationFn: async () => {
      const changes = changesToSend({ mappings: draft?.opened }, { mappings }, await api.get<Schemas["SignOn"]>(PATH));
      if (changes.mappings) await api.patch(PATH, changes);
    },
    onSuccess: async () => {
      await onSaved();
      setDraft(undefined);
      notifyDone("The rules are saved. They apply at each person's next sign-on.");
    },
  });
  return (
    <Stack gap="sm">
      <Note>
        People can log in with {provider}. Anyone in a group listed here gets an account. The roles and groups that you
        name below are given and taken away at each sign-on; others stay as you set them.
      </Note>
      {mappings.map((mapping, at) => (
        <Group key={at} role="group" aria-label={`Rule ${at + 1}`} gap="xs" wrap="nowrap" align="flex-start">
          <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs" flex={1}>
            <TextInput
              label="Their group there"
              value={mapping.outsideGroup}
              onChange={(event) => change(at, { outsideGroup: event.currentTarget.value })}
            />
            <MultiSelect
              label="Roles here"
              data={ROLE_CHOICES}
              value={mapping.roles}
              onChange={(roles) => change(at, { roles })}
            />
            <TagsInput
              label="Groups here"
              data={groups}
              value={mapping.groups}
              onChange={(next) => change(at, { groups: next })}
            />
          </SimpleGrid>
          <RemoveButton label={`rule ${at + 1}`} onClick={() => edit(mappings.filter((rule) => rule !== mapping))} />
        </Group>
      ))}
      <Failure error={save.error} />
      <Group justify="space-between">
        <SecondaryButton
          leftSection={<Plus size={16} />}
          onClick={() => edit([...mappings, { outsideGroup: "", roles: [], groups: [] }])}
        >
          Add a rule
        </SecondaryButton>
        <CallButton disabled={!draft || mappings.some((rule) => !rule.outsideGroup.trim())} mutation={save}>
          Save rules
        </CallButton>
      </Group>
    </Stack>
  );
}
