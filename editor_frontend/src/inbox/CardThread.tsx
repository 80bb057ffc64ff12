import { Stack } from "@mantine/core";
import type { Card } from "../api/schema";
import { Comments, Composer } from "./Thread";
import { nameOf } from "../ui/names";
import { refreshInbox } from "./useInbox";

export const askingInWords = ({ askedBy }: Card) =>
  askedBy ? `Ask ${nameOf(askedBy)} a question` : "Write in the conversation";

/** The request's thread, on a card. A reviewer can ask there without answering. */
export function CardThread({ card, isWriting, onSent }: { card: Card; isWriting: boolean; onSent: () => void }) {
  if (!card.commentCount && !isWriting) return null;
  const sent = () => {
    onSent();
    void refreshInbox();
  };
  return (
    <Stack gap="xs" className="nested">
      <Comments runId={card.runId} count={card.commentCount} />
      {isWriting && (
        <Composer runId={card.runId} requester={card.askedBy} label={askingInWords(card)} autoFocus onSent={sent} />
      )}
    </Stack>
  );
}
