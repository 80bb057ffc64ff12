import { MultiSelect, Stack, Switch, Text } from "@mantine/core";
import { useState } from "react";
import { api } from "../api/client";
import { useGetAll } from "../api/queries";
import { changesToSend } from "../ui/changes";
import { ActionDialog } from "../ui/FormDialog";
import { type Connection, pathOf, refreshConnections } from "./queries";

const limitsOf = ({ limits }: Connection) => ({
  limits: { flows: limits?.flows ?? null, agents: limits?.agents ?? null },
});

export function LimitsDialog({ connection, onClose }: { connection: Connection; onClose: () => void }) {
  const [opened] = useState(connection);
  const [flows, setFlows] = useState(connection.limits?.flows ?? null);
  const [agents, setAgents] = useState(connection.limits?.agents ?? null);
  const save = async () => {
    const path = pathOf(connection.name);
    const current = await api.get<Connection>(path);
    await api.patch(path, changesToSend(limitsOf(opened), { limits: { flows, agents } }, limitsOf(current)));
    await refreshConnections();
  };
  return (
    <ActionDialog
      title={`What may use ${connection.name}`}
      action="Save"
      size="lg"
      call={save}
      done="The limits are saved."
      onClose={onClose}
    >
      <Text size="sm">
        Limit a connection that can pay or delete, so that nobody can build a flow around its approvals. A limit holds
        at once, also for runs that have begun.
      </Text>
      <Limit what="flows" label="Flows that may use it" value={flows} onChange={setFlows} />
      <Limit what="agents" label="Agents that may use it" value={agents} onChange={setAgents} />
    </ActionDialog>
  );
}

interface LimitProps {
  what: "flows" | "agents";
  label: string;
  value: string[] | null;
  onChange: (ids: string[] | null) => void;
}

function Limit({ what, label, value, onChange }: LimitProps) {
  const known = useGetAll<{ id: string; name: string }>([what, "names"], `${what}/`).data;
  const names = new Map([
    ...(value ?? []).map((id) => [id, id] as const),
    ...(known ?? []).map(({ id, name }) => [id, name] as const),
  ]);
  return (
    <Stack gap="xs">
      <Switch
        label={`Only certain ${what}`}
        checked={value !== null}
        onChange={(event) => onChange(event.currentTarget.checked ? [] : null)}
      />
      {value && (
        <MultiSelect
          aria-label={label}
          placeholder={value.length ? undefined : `No ${what} at all. Choose some to allow them.`}
          searchable
          nothingFoundMessage="Nothing has that name"
          data={[...names].map(([id, name]) => ({ value: id, label: name }))}
          value={value}
          onChange={onChange}
        />
      )}
    </Stack>
  );
}
