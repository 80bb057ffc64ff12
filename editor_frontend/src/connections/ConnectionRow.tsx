import { Badge, Group, Menu, Table, Text } from "@mantine/core";
import { CircleAlert, CircleCheck, KeyRound, LogIn, Pencil, ShieldCheck, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import type { Schemas } from "../api/schema";
import { RulesDialog } from "../rules/RulesDialog";
import type { Tool } from "../tools/catalog";
import { Confirm } from "../ui/FormDialog";
import { useAction } from "../ui/notify";
import { CallButton, MoreMenu, TextButton } from "../ui/buttons";
import { Caption, Subheading } from "../ui/text";
import { ConnectionDialog } from "./ConnectionDialog";
import { LimitsDialog } from "./LimitsDialog";
import { type Connection, type Kind, pathOf, refreshConnections } from "./queries";
import { ToolsDialog } from "./ToolsDialog";

interface Props {
  connection: Connection;
  /** None where a plug-in that brought it is gone. */
  kind?: Kind;
  tools: Tool[];
}

const counted = (count: number, noun: string) => `${count || "no"} ${noun}${count === 1 ? "" : "s"}`;

function usersOf({ limits }: Connection): string {
  const [flows, agents] = [limits?.flows, limits?.agents];
  const words = `${flows ? counted(flows.length, "flow") : "any flow"}, ${agents ? counted(agents.length, "agent") : "any agent"}`;
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function ConnectionRow({ connection, kind, tools }: Props) {
  const { name, settings, signedIn, rules } = connection;
  const [dialog, setDialog] = useState<"change" | "secrets" | "limits" | "rules" | "tools" | "delete">();
  const test = useAction(() => api.post<Schemas["ConnectionTest"]>(`${pathOf(name)}test/`));
  const signIn = useAction(
    () => api.post<Schemas["SignInStart"]>(`${pathOf(name)}sign-in/`),
    ({ url }) => location.assign(url),
  );
  const remove = () => api.delete(pathOf(name)).then(refreshConnections);
  const close = () => {
    setDialog(undefined);
    test.reset();
  };
  const signsIn = settings?.signIn === "oauth-code";
  const rulesText = rules?.length ? counted(rules.length, "rule") : "Add a rule";
  const Verdict = test.data?.ok ? CircleCheck : CircleAlert;
  return (
    <Table.Tr>
      <Table.Td maw={460}>
        <Group gap="xs">
          <Subheading>{name}</Subheading>
          {signsIn && !signedIn && <Badge color="yellow">Not signed in</Badge>}
        </Group>
        <Caption style={{ overflowWrap: "anywhere" }}>
          {kind?.title ?? connection.kind}
          {typeof settings?.baseUrl === "string" && ` · ${settings.baseUrl}`}
        </Caption>
        <div role="status">
          {test.data && (
            <Text size="sm" mt={4} style={{ overflowWrap: "anywhere" }}>
              <Verdict
                size={15}
                className="inline-icon"
                role="img"
                aria-label={test.data.ok ? "It works." : "It failed."}
                color={`var(--mantine-color-${test.data.ok ? "teal" : "red"}-text)`}
              />{" "}
              {test.data.message}
            </Text>
          )}
        </div>
      </Table.Td>
      <Table.Td data-label="May be used by">{usersOf(connection)}</Table.Td>
      <Table.Td>
        {kind?.takesRules && (
          <TextButton aria-label={`${rulesText} for ${name}`} onClick={() => setDialog("rules")}>
            {rulesText}
          </TextButton>
        )}
      </Table.Td>
      <Table.Td>
        {kind?.givesTools ? (
          <TextButton onClick={() => setDialog("tools")}>{counted(tools.length, "tool")}</TextButton>
        ) : null}
      </Table.Td>
      <Table.Td ml="auto">
        <Group gap={6} justify="flex-end" wrap="nowrap">
          {signsIn && !signedIn ? (
            <CallButton size="xs" aria-label={`Sign in to ${name}`} mutation={signIn}>
              Sign in
            </CallButton>
          ) : (
            <CallButton variant="default" size="xs" aria-label={`Test ${name}`} mutation={test}>
              Test
            </CallButton>
          )}
          <MoreMenu name={name}>
            <Menu.Item disabled={!kind} leftSection={<Pencil size={16} />} onClick={() => setDialog("change")}>
              Change
            </Menu.Item>
            {Object.keys(kind?.secretsSchema.properties ?? {}).length > 0 && (
              <Menu.Item leftSection={<KeyRound size={16} />} onClick={() => setDialog("secrets")}>
                Replace the secrets
              </Menu.Item>
            )}
            {signsIn && signedIn && (
              <Menu.Item leftSection={<LogIn size={16} />} onClick={() => signIn.mutate()}>
                Sign in again
              </Menu.Item>
            )}
            <Menu.Item disabled={!kind} leftSection={<ShieldCheck size={16} />} onClick={() => setDialog("limits")}>
              Limit what may use it
            </Menu.Item>
            <Menu.Item color="red" leftSection={<Trash2 size={16} />} onClick={() => setDialog("delete")}>
              Delete
            </Menu.Item>
          </MoreMenu>
        </Group>
        {kind && (dialog === "change" || dialog === "secrets") && (
          <ConnectionDialog {...{ kind, connection }} secretsOnly={dialog === "secrets"} onClose={close} />
        )}
        {kind && dialog === "tools" && <ToolsDialog {...{ kind, connection, tools }} onClose={close} />}
        {dialog === "limits" && <LimitsDialog connection={connection} onClose={close} />}
        {dialog === "rules" && <RulesDialog target={{ kind: "connection", name }} title={name} onClose={close} />}
        {dialog === "delete" && (
          <Confirm
            title={`Delete ${name}?`}
            action="Delete"
            call={remove}
            done={`“${name}” is deleted.`}
            onClose={close}
          >
            Its secrets are erased. Every flow and agent that uses it will fail until there is a connection of this name
            again.{!!rules?.length && " Its approval rules go with it."}
          </Confirm>
        )}
      </Table.Td>
    </Table.Tr>
  );
}
