import { Checkbox, PasswordInput, SimpleGrid, TagsInput, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, faultsOf } from "../../api/client";
import { getAll } from "../../api/paging";
import type { Person, Role, Schemas } from "../../api/schema";
import { changesToSend } from "../../ui/changes";
import { messageAt } from "../../ui/form/draft";
import { PersonSelect } from "../../ui/form/SingleInput";
import { FormDialog } from "../../ui/FormDialog";
import { notifyDone } from "../../ui/notify";
import { ROLES, rolesToShow } from "../roles";
import { nameOf } from "../../ui/names";
import { useGroupNames } from "./groupNames";
import { InvitationSent } from "./InvitationSent";
import { refreshPeople } from "./refresh";

const NOBODY = {
  name: "",
  fullName: "",
  roles: [] as Role[],
  groups: [] as string[],
  manager: null as string | null,
};

const detailsOf = ({ fullName, email, roles, groups, manager }: Omit<Person, "name" | "active">) => ({
  fullName: fullName?.trim() ?? "",
  email: email?.trim() ?? "",
  roles: rolesToShow(roles),
  groups,
  manager,
});

interface Props {
  person?: Person;
  inviting?: boolean;
  onClose: () => void;
}

/** Adds or invites a person, or changes the one given. */
export function PersonDialog({ person, inviting, onClose }: Props) {
  const groups = useGroupNames();
  const [opened] = useState(person);
  const [draft, setDraft] = useState({ ...NOBODY, ...person, email: person?.email ?? "", password: "" });
  const change = (part: Partial<typeof draft>) => setDraft({ ...draft, ...part });
  const save = useMutation({
    mutationFn: async () => {
      const { name, password } = draft;
      const details = { ...detailsOf(draft), password: password || undefined };
      if (opened) {
        const current = (await getAll<Person>("people/")).find((other) => other.name === name);
        const changes = changesToSend(detailsOf(opened), details, current && detailsOf(current));
        // Taking away the one role that a colleague left still leaves a member.
        if (changes.roles) changes.roles = rolesToShow(changes.roles as Role[]);
        await api.patch(`people/${encodeURIComponent(name)}/`, changes);
        return null;
      }
      const newcomer = { ...details, name: name.trim() };
      if (inviting) return api.post<Schemas["SentInvitation"]>("invitations/", newcomer);
      await api.post("people/", newcomer);
      return null;
    },
    onSuccess: async (sent) => {
      await refreshPeople();
      if (sent) return;
      notifyDone(person ? "The change is saved." : `${draft.name} can now log in.`);
      onClose();
    },
    gcTime: 0,
  });
  const faults = faultsOf(save.error);
  const text = (key: "name" | "fullName" | "email" | "password") => ({
    value: draft[key],
    error: messageAt(faults, `/${key}`),
    onChange: (event: { currentTarget: { value: string } }) => change({ [key]: event.currentTarget.value }),
  });
  if (save.data) return <InvitationSent sent={save.data} onClose={onClose} />;
  return (
    <FormDialog
      title={person ? `Change ${nameOf(person.name)}` : inviting ? "Invite a person" : "Add a person"}
      action={person ? "Save" : inviting ? "Invite" : "Add"}
      size="lg"
      mutation={save}
      onClose={onClose}
    >
      <SimpleGrid cols={{ base: 1, xs: person ? 2 : 3 }}>
        {!person && (
          <TextInput
            label="User name"
            required
            withAsterisk={false}
            data-autofocus
            autoComplete="off"
            {...text("name")}
          />
        )}
        <TextInput label="Full name" autoComplete="off" {...text("fullName")} />
        <TextInput label="Email" type="email" autoComplete="off" {...text("email")} />
      </SimpleGrid>
      {!inviting && (
        <PasswordInput
          label={person ? "New password" : "Password"}
          description={person ? "Leave it empty to keep the present one." : "Pass it on to them yourself."}
          required={!person}
          withAsterisk={false}
          autoComplete="new-password"
          {...text("password")}
        />
      )}
      <Checkbox.Group
        label="Roles"
        description="Everyone can start published flows."
        value={draft.roles}
        onChange={(roles) => change({ roles })}
        error={messageAt(faults, "/roles")}
      >
        <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="xs" mt="xs">
          {Object.entries(ROLES).map(
            ([role, { label, may }]) =>
              role !== "member" && <Checkbox key={role} value={role} label={label} description={may} />,
          )}
        </SimpleGrid>
      </Checkbox.Group>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <TagsInput
          label="Groups"
          description="A flow can ask a whole group."
          placeholder="Choose, or type a new name"
          data={groups}
          value={draft.groups}
          onChange={(next) => change({ groups: next })}
        />
        <PersonSelect
          label="Manager"
          description="A flow can ask the starter's manager."
          value={draft.manager}
          onChange={(manager) => change({ manager })}
          error={messageAt(faults, "/manager")}
        />
      </SimpleGrid>
    </FormDialog>
  );
}
