import { Button, Table, Text } from "@mantine/core";
import { MailOpen } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import { usePaged } from "../../api/paging";
import type { Schemas } from "../../api/schema";
import { Confirm } from "../../ui/FormDialog";
import { useAction } from "../../ui/notify";
import { ActionsCell, PagedTable } from "../../ui/PagedList";
import { SmallButton } from "../../ui/buttons";
import { Empty } from "../../ui/States";
import { Expiry } from "../Expiry";
import { nameOf } from "../../ui/names";
import { DELIVERIES } from "./deliveries";
import { InvitationSent } from "./InvitationSent";
import { Who } from "./PeopleTable";
import { refreshPeople } from "./refresh";

type Invitation = Schemas["InvitationSummary"];

export function Invitations() {
  const query = usePaged<Invitation>(["invitations"], "invitations/", 5000);
  const [toWithdraw, setToWithdraw] = useState<Invitation>();
  const renew = useAction(
    ({ id, byMail }: { id: string; byMail: boolean }) =>
      api.post<Schemas["SentInvitation"]>(`invitations/${id}/renew/?mail=${byMail}`),
    refreshPeople,
  );
  const empty = (
    <Empty icon={<MailOpen />} title="No open invitations">
      Someone you invite is listed here until they have chosen their password.
    </Empty>
  );
  return (
    <>
      <PagedTable query={query} empty={empty} columns={["Person", "Roles", "Invited by", "Link", "Actions"]}>
        {(invitation) => (
          <Table.Tr key={invitation.id}>
            <Who {...invitation} active />
            <Table.Td data-label="Invited by">{nameOf(invitation.invitedBy)}</Table.Td>
            <Table.Td data-label="Link" maw={260}>
              <LinkState invitation={invitation} />
              {(invitation.delivery === "failed" || invitation.delivery === "retrying") && (
                <Button
                  size="xs"
                  mt={4}
                  aria-label={`Get a link to pass on to ${invitation.name}`}
                  disabled={renew.isPending}
                  onClick={() => renew.mutate({ id: invitation.id, byMail: false })}
                >
                  Get a link to pass on
                </Button>
              )}
            </Table.Td>
            <ActionsCell>
              <SmallButton
                aria-label={`New link for ${invitation.name}`}
                disabled={renew.isPending}
                onClick={() => renew.mutate({ id: invitation.id, byMail: true })}
              >
                New link
              </SmallButton>
              <SmallButton
                aria-label={`Withdraw the invitation of ${invitation.name}`}
                onClick={() => setToWithdraw(invitation)}
              >
                Withdraw
              </SmallButton>
            </ActionsCell>
          </Table.Tr>
        )}
      </PagedTable>
      {renew.data && <InvitationSent sent={renew.data} onClose={renew.reset} />}
      {toWithdraw && (
        <Confirm
          title={`Withdraw the invitation of ${toWithdraw.name}?`}
          action="Withdraw"
          call={() => api.delete(`invitations/${toWithdraw.id}/`).then(refreshPeople)}
          onClose={() => setToWithdraw(undefined)}
        >
          Its link stops working.
        </Confirm>
      )}
    </>
  );
}

function LinkState({ invitation: { status, delivery, invitedBy, expiresAt } }: { invitation: Invitation }) {
  if (status === "expired") return <Expiry at={expiresAt} />;
  if (status === "void")
    return (
      <Text size="sm" c="red">
        It no longer works, because {nameOf(invitedBy)} is no longer an admin.
      </Text>
    );
  return (
    <>
      {delivery && (
        <Text size="sm" c={delivery === "failed" ? "red" : undefined}>
          {DELIVERIES[delivery].words}
        </Text>
      )}
      {delivery !== "failed" && (
        <Text size="sm">
          Expires <Expiry at={expiresAt} />
        </Text>
      )}
    </>
  );
}
