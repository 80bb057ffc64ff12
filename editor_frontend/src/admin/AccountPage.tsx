import { Alert, Button, Code, CopyButton, Group, Stack, Text, TextInput } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { getAll } from "../api/paging";
import { useMe } from "../api/people";
import type { CreatedToken, Token } from "../api/schema";
import { showList } from "../ui/format";
import { FormDialog } from "../ui/FormDialog";
import { Page, Section } from "../ui/Page";
import { Failure, Pending } from "../ui/States";
import { Time } from "../ui/Time";
import { Facts } from "../ui/ValueView";
import { PasswordDialog } from "./PasswordDialog";
import { ROLES, rolesToShow } from "./roles";

export default function AccountPage() {
  const me = useMe();
  const [changing, setChanging] = useState(false);
  return (
    <Page title="Your account" width={760}>
      <Section
        title="About you"
        aside={
          <Button variant="default" size="xs" onClick={() => setChanging(true)}>
            Change password
          </Button>
        }
      >
        <Facts
          facts={[
            ["User name", me.name],
            ["Email", me.email || "None"],
            ["Roles", showList(rolesToShow(me.roles).map((role) => ROLES[role].label))],
            ["Groups", showList(me.groups) || "None"],
            ["Workspace", `${me.workspace.name} (${me.workspace.timezone})`],
          ]}
        />
      </Section>
      <Section title="API tokens">
        <Tokens />
      </Section>
      {changing && <PasswordDialog onClose={() => setChanging(false)} />}
    </Page>
  );
}

function Tokens() {
  const tokens = useQuery({ queryKey: ["tokens"], queryFn: () => getAll<Token>("tokens/") });
  const [name, setName] = useState("");
  const [doomed, setDoomed] = useState<Token>();
  const create = useMutation({
    mutationFn: () => api.post<CreatedToken>("tokens/", { name: name.trim() }),
    onSuccess: () => {
      setName("");
      return tokens.refetch();
    },
    gcTime: 0,
  });
  const revoke = useMutation({
    mutationFn: () => api.delete(`tokens/${doomed?.id}/`),
    onSuccess: async () => {
      await tokens.refetch();
      create.reset();
      setDoomed(undefined);
    },
  });
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        A token lets another program do all that you may do here. Keep it as safe as your password.
      </Text>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          create.mutate();
        }}
      >
        <Group align="flex-end" gap="xs">
          <TextInput
            label="What is it for?"
            placeholder="Accounting system"
            flex={1}
            value={name}
            onChange={(event) => setName(event.currentTarget.value)}
          />
          <Button type="submit" disabled={!name.trim()} loading={create.isPending}>
            Create token
          </Button>
        </Group>
      </form>
      <Failure error={create.error} />
      {create.data && <FreshToken token={create.data.token} />}
      {!tokens.data && <Pending query={tokens} />}
      {tokens.data?.map((token) => (
        <Group key={token.id} justify="space-between" wrap="nowrap">
          <Text size="sm" miw={0}>
            <b>{token.name}</b>, created <Time at={token.createdAt} />
          </Text>
          <Button
            variant="subtle"
            color="red"
            size="xs"
            flex="none"
            aria-label={`Revoke ${token.name}`}
            onClick={() => setDoomed(token)}
          >
            Revoke
          </Button>
        </Group>
      ))}
      {doomed && (
        <FormDialog
          title={`Revoke “${doomed.name}”?`}
          action="Revoke"
          danger
          mutation={revoke}
          onClose={() => setDoomed(undefined)}
        >
          <Text size="sm">Any program that uses this token is locked out at once.</Text>
        </FormDialog>
      )}
    </Stack>
  );
}

function FreshToken({ token }: { token: string }) {
  return (
    <Alert color="teal" title="Copy it now. It is not shown again.">
      <Group gap="xs">
        <Code style={{ overflowWrap: "anywhere", userSelect: "all" }}>{token}</Code>
        {isSecureContext && (
          <CopyButton value={token}>
            {({ copied, copy }) => (
              <Button size="xs" variant="default" onClick={copy}>
                {copied ? "Copied" : "Copy"}
              </Button>
            )}
          </CopyButton>
        )}
      </Group>
    </Alert>
  );
}
