import { Textarea } from "@mantine/core";
import { api } from "../api/client";
import { useMe } from "../api/people";
import type { Card } from "../api/schema";
import { threadReaders } from "./readers";
import { ActionDialog } from "../ui/FormDialog";
import { nameOf } from "../ui/names";
import { Note } from "../ui/text";
import { CardName } from "./CardParts";
import { receiveCards } from "./useInbox";

interface Props {
  card: Card;
  /** The card's own comment, so that it is kept as a draft, and shown if the card closes first. */
  comment: string;
  onComment: (comment: string) => void;
  onSending?: () => void;
  onClose: () => void;
}

export function SendBackDialog({ card, comment, onComment, onSending, onClose }: Props) {
  const send = async () => {
    onSending?.();
    receiveCards([await api.post<Card>(`checkpoints/${card.id}/send-back/`, { comment })]);
  };
  return (
    <ActionDialog
      title={`Send back to ${nameOf(card.askedBy)}`}
      action="Send back"
      ready={!!comment.trim()}
      call={send}
      onClose={onClose}
    >
      <CardName card={card} />
      <Textarea
        label="What needs correcting?"
        description={threadReaders(card.askedBy, useMe().name)}
        data-autofocus
        minRows={3}
        value={comment}
        onChange={(event) => onComment(event.currentTarget.value)}
      />
      <Note>All its cards close. Once it is corrected, everyone is asked again.</Note>
    </ActionDialog>
  );
}
