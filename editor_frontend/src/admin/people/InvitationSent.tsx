import { api } from "../../api/client";
import type { Schemas } from "../../api/schema";
import { LinkSent } from "./LinkSent";

type Sent = Schemas["SentInvitation"];

interface Props {
  sent: Sent;
  /** Given for the first admin of another workspace. */
  workspaceId?: number;
  onClose: () => void;
}

export function InvitationSent({ sent, workspaceId, onClose }: Props) {
  const { id, name, email } = sent;
  const getLink = () =>
    workspaceId === undefined
      ? api.post<Sent>(`invitations/${id}/renew/?mail=false`)
      : api.post<Sent>(`workspaces/${workspaceId}/invitation/?mail=false`, { name, email });
  return (
    <LinkSent title={`${name} is invited`} {...{ sent, email, getLink, onClose }}>
      With the link they choose their own password. It works once, for a week.
    </LinkSent>
  );
}
