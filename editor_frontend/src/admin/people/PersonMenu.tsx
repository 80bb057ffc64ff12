import { ActionIcon, Menu } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Ellipsis, KeyRound, Smartphone, Unlink, UserCheck, UserX } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import type { Person, Schemas } from "../../api/schema";
import { Confirm } from "../../ui/FormDialog";
import { notifyDone, notifyFailure } from "../../ui/notify";
import { LinkSent } from "./LinkSent";
import { refreshPeople } from "./refresh";
import { RemoveDialog } from "./RemoveDialog";

export function PersonMenu({ person }: { person: Person }) {
  const { name } = person;
  const path = `people/${encodeURIComponent(name)}/`;
  const [opened, setOpened] = useState(false);
  const [asking, setAsking] = useState<"totp" | "sign-on" | "remove">();
  const security = useQuery({
    queryKey: ["people", name, "security"],
    queryFn: () => api.get<Schemas["Security"]>(`${path}security/`),
    enabled: opened,
  }).data;
  const reset = useMutation({
    mutationFn: () => api.post<Schemas["ResetLink"]>(`${path}reset-link/`),
    onError: notifyFailure,
    gcTime: 0,
  });
  const bringBack = () =>
    api
      .patch(path, { active: true })
      .then(refreshPeople)
      .then(() => notifyDone(`${name} can log in again.`))
      .catch(notifyFailure);
  const close = () => setAsking(undefined);
  return (
    <>
      <Menu position="bottom-end" width={240} shadow="md" opened={opened} onChange={setOpened}>
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" size={30} aria-label={`More for ${name}`}>
            <Ellipsis size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {person.active ? (
            <>
              <Menu.Item leftSection={<KeyRound size={16} />} onClick={() => reset.mutate()}>
                Make a password link
              </Menu.Item>
              <Menu.Item leftSection={<UserX size={16} />} onClick={() => setAsking("remove")}>
                Remove
              </Menu.Item>
            </>
          ) : (
            <Menu.Item leftSection={<UserCheck size={16} />} onClick={() => void bringBack()}>
              Bring back
            </Menu.Item>
          )}
          {security?.hasTotp && (
            <Menu.Item leftSection={<Smartphone size={16} />} onClick={() => setAsking("totp")}>
              Reset two-step login
            </Menu.Item>
          )}
          {security?.hasSignOn && (
            <Menu.Item leftSection={<Unlink size={16} />} onClick={() => setAsking("sign-on")}>
              Unlink single sign-on
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      {reset.data && (
        <LinkSent
          title={`A password link for ${name}`}
          sent={reset.data}
          email={person.email}
          getLink={() => api.post(`${path}reset-link/?mail=false`)}
          onClose={reset.reset}
        >
          With the link they choose a new password. It works once, for a day.
        </LinkSent>
      )}
      {asking === "remove" && <RemoveDialog name={name} onClose={close} />}
      {asking === "totp" && (
        <Confirm
          title={`Reset two-step login for ${name}?`}
          action="Reset it"
          call={() => api.delete(`${path}totp/`).then(refreshPeople)}
          done={`Two-step login is off for ${name}.`}
          onClose={close}
        >
          Be sure that it is really they who ask. Their logins end, and their password alone lets them in until they
          turn it on again.
        </Confirm>
      )}
      {asking === "sign-on" && (
        <Confirm
          title={`Unlink single sign-on for ${name}?`}
          action="Unlink"
          call={() => api.delete(`${path}sign-on/`).then(refreshPeople)}
          done={`${name} is unlinked.`}
          onClose={close}
        >
          Their logins end. The next person to sign on with their confirmed email address gets this account.
        </Confirm>
      )}
    </>
  );
}
