import { Group, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../api/client";
import { useMe } from "../../api/people";
import { invalidate, useGetAll } from "../../api/queries";
import type { Schemas } from "../../api/schema";
import { FormDialog } from "../../ui/FormDialog";
import { Section } from "../../ui/Page";
import { SmallButton } from "../../ui/buttons";
import { Pending } from "../../ui/States";
import { Note } from "../../ui/text";
import { InvitationSent } from "../people/InvitationSent";
import { ZoneSelect } from "./ZoneSelect";

type Other = Schemas["OtherWorkspace"];

export function OtherWorkspaces() {
  const query = useGetAll<Other>(["workspaces"], "workspaces/");
  const [dialog, setDialog] = useState<{ workspace?: Other }>();
  return (
    <Section
      title="Other workspaces"
      aside={<SmallButton onClick={() => setDialog({})}>New workspace</SmallButton>}
      gap="xs"
    >
      <Note>
        Each has its own people, flows and records. You can create one and invite its first admin, but see nothing
        inside it.
      </Note>
      {!query.data && <Pending query={query} />}
      {query.data?.map((workspace) => (
        <Group key={workspace.id} justify="space-between">
          <Text size="sm">
            <b>{workspace.name}</b>
            {!workspace.hasAdmin && " is waiting for its first admin"}
          </Text>
          {!workspace.hasAdmin && (
            <SmallButton aria-label={`Invite again to ${workspace.name}`} onClick={() => setDialog({ workspace })}>
              Invite again
            </SmallButton>
          )}
        </Group>
      ))}
      {dialog && <FirstAdminDialog workspace={dialog.workspace} onClose={() => setDialog(undefined)} />}
    </Section>
  );
}

/** With no workspace given, it creates one too. */
function FirstAdminDialog({ workspace, onClose }: { workspace?: Other; onClose: () => void }) {
  const [name, setName] = useInputState(workspace?.name ?? "");
  const [timezone, setTimezone] = useState(useMe().workspace.timezone);
  const [adminName, setAdminName] = useInputState("");
  const [email, setEmail] = useInputState("");
  const invite = useMutation({
    mutationFn: async () => {
      const admin = { name: adminName, email };
      if (!workspace) return api.post<Schemas["CreatedWorkspace"]>("workspaces/", { name, timezone, admin });
      const { id } = workspace;
      return { id, invitation: await api.post<Schemas["SentInvitation"]>(`workspaces/${id}/invitation/`, admin) };
    },
    onSuccess: () => invalidate(["workspaces"]),
    gcTime: 0,
  });
  if (invite.data)
    return <InvitationSent sent={invite.data.invitation} workspaceId={invite.data.id} onClose={onClose} />;
  return (
    <FormDialog
      title={workspace ? `Invite the first admin of ${workspace.name}` : "New workspace"}
      action={workspace ? "Invite" : "Create and invite"}
      ready={!!name.trim() && !!adminName.trim()}
      mutation={invite}
      onClose={onClose}
    >
      {!workspace && (
        <>
          <TextInput label="Name of the workspace" data-autofocus value={name} onChange={setName} />
          <ZoneSelect value={timezone} onChange={setTimezone} />
        </>
      )}
      <TextInput label="Its admin's user name" autoComplete="off" value={adminName} onChange={setAdminName} />
      <TextInput label="Its admin's email" type="email" autoComplete="off" value={email} onChange={setEmail} />
    </FormDialog>
  );
}
