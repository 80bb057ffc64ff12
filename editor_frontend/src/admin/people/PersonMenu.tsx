import { Menu } from "@mantine/core";
import { KeyRound, Smartphone, Unlink, UserCheck, UserX } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import { useGet } from "../../api/queries";
import type { Person, Schemas } from "../../api/schema";
import { Confirm } from "../../ui/FormDialog";
import { notifyDone, useAction } from "../../ui/notify";
import { MoreMenu } from "../../ui/buttons";
import { nameOf } from "../../ui/names";
import { LinkSent } from "./LinkSent";
import { refreshPeople } from "./refresh";
import { RemoveDialog } from "./RemoveDialog";

export function PersonMenu({ person }: { person: Person }) {
  const { name } = person;
  const path = `people/${encodeURIComponent(name)}/`;
  const [opened, setOpened] = useState(false);
  const [asking, setAsking] = useState<"totp" | "sign-on" | "remove">();
  const security = useGet<Schemas["Security"]>(["people", name, "security"], `${path}security/`, {
    enabled: opened,
  }).data;
  const reset = useAction(() => api.post<Schemas["ResetLink"]>(`${path}reset-link/`));
  const bringBack = useAction(async () => {
    await api.patch(path, { active: true }).then(refreshPeople);
    notifyDone(`${nameOf(name)} can log in again.`);
  });
  const close = () => setAsking(undefined);
  return (
    <>
      <MoreMenu name={name} width={240} opened={opened} onChange={setOpened}>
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
          <Menu.Item leftSection={<UserCheck size={16} />} onClick={() => bringBack.mutate()}>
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
      </MoreMenu>
      {reset.data && (
        <LinkSent
          title={`A password link for ${nameOf(name)}`}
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
          title={`Reset two-step login for ${nameOf(name)}?`}
          action="Reset it"
          call={() => api.delete(`${path}totp/`).then(refreshPeople)}
          done={`Two-step login is off for ${nameOf(name)}.`}
          onClose={close}
        >
          Be sure that it is really they who ask. Their logins end, and their password alone lets them in until they
          turn it on again.
        </Confirm>
      )}
      {asking === "sign-on" && (
        <Confirm
          title={`Unlink single sign-on for ${nameOf(name)}?`}
          action="Unlink"
          call={() => api.delete(`${path}sign-on/`).then(refreshPeople)}
          done={`${nameOf(name)} is unlinked.`}
          onClose={close}
        >
          Their logins end. The next person to sign on with their confirmed email address gets this account.
        </Confirm>
      )}
    </>
  );
}
