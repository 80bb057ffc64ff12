import { Stack } from "@mantine/core";
import { useState } from "react";
import type { Card } from "../api/schema";
import { Comments, Composer } from "../requests/Thread";
import { QuietButton } from "../ui/buttons";
import { nameOf } from "../ui/names";
import { refreshInbox } from "./useInbox";

/** The request's thread, on a card. A reviewer can ask there without answering. */
export function CardThread({ card }: { card: Card }) {
  const [isWriting, setWriting] = useState(false);
  const label = card.askedBy ? `Ask ${nameOf(card.askedBy)} a question` : "Write in the conversation";
  const onSent = () => {
    setWriting(false);
    void refreshInbox();
  };
  return (
    <Stack gap="xs" className={card.commentCount || isWriting ? "nested" : undefined}>
      <Comments runId={card.runId} count={card.commentCount} />
      {isWriting ? (
        <Composer runId={card.runId} requester={card.askedBy} label={label} autoFocus onSent={onSent} />
      ) : (
        <QuietButton w="fit-content" maw="100%" onClick={() => setWriting(true)}>
          {label}
        </QuietButton>
      )}
    </Stack>
  );
}
