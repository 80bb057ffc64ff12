import type { Schemas } from "../../api/schema";
import { HandOver } from "../ShownOnce";

export function InvitationSent({ sent, onClose }: { sent: Schemas["SentInvitation"]; onClose: () => void }) {
  return (
    <HandOver title={`${sent.name} is invited`} value={sent.link} onClose={onClose}>
      {sent.link ? "Pass this link on to them, and to nobody else." : `The link is on its way to ${sent.email}.`} With
      it they choose their own password. It works once, for a week.
    </HandOver>
  );
}
