import { Group, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { type Tool, toolsMatching } from "../tools/catalog";
import { Dialog } from "../ui/FormDialog";
import { notifyDone } from "../ui/notify";
import { CallButton } from "../ui/buttons";
import { SearchBox } from "../ui/SearchBox";
import { Failure } from "../ui/States";
import { Caption, Subheading } from "../ui/text";
import { Time } from "../ui/Time";
import { type Connection, type Kind, pathOf, refreshConnections } from "./queries";

interface Props {
  connection: Connection;
  kind: Kind;
  tools: Tool[];
  onClose: () => void;
}

export function ToolsDialog({ connection, kind, tools, onClose }: Props) {
  const [search, setSearch] = useState("");
  const refresh = useMutation({
    mutationFn: () => api.post(`${pathOf(connection.name)}refresh/`),
    onSuccess: () => refreshConnections().then(() => notifyDone("The tools are up to date.")),
  });
  const found = toolsMatching(tools, search);
  return (
    <Dialog onClose={onClose} title={`Tools of ${connection.name}`} size="lg">
      <Group gap="xs">
        <SearchBox label="Find a tool" initial="" onSearch={setSearch} />
        {(!kind.takesDescription || !!connection.settings?.descriptionUrl) && (
          <CallButton variant="default" leftSection={<RefreshCw size={16} />} mutation={refresh}>
            Read them again
          </CallButton>
        )}
      </Group>
      <Failure error={refresh.error} />
      <Caption>
        {connection.toolsReadAt ? (
          <>
            Read <Time at={connection.toolsReadAt} />. A flow that uses a tool which is gone cannot start.
          </>
        ) : (
          "They have not been read yet."
        )}
      </Caption>
      <Stack component="ul" gap="xs" p={0} m={0} style={{ listStyle: "none" }}>
        {found.map(({ name, title, description }) => (
          <li key={name}>
            <Subheading>{title}</Subheading>
            <Caption lineClamp={2}>{description !== title && description}</Caption>
          </li>
        ))}
      </Stack>
      {search && found.length === 0 && <Text size="sm">No tool matches.</Text>}
    </Dialog>
  );
}
