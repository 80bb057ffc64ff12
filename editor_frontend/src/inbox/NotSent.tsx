import { Alert, Stack, Text } from "@mantine/core";
import { useQueries } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api } from "../api/client";
import { useMe } from "../api/people";
import type { Card } from "../api/schema";
import { isolated } from "../ui/direction";
import { ValueView } from "../ui/ValueView";
import { isEmpty, notSent, useDraft, useDrafts } from "./drafts";

/** What was typed on a card and did not go with an answer. It stays until its typist discards it. */
export function NotSent({ id, card }: { id: string; card?: Card }) {
  const me = useMe();
  const [draft, replace] = useDraft(id);
  const left = card?.erased ? {} : notSent(draft, card, me.name);
  const wasAllSent = isEmpty(left) && !isEmpty(draft);
  useEffect(() => {
    if (wasAllSent) replace({});
  });
  if (isEmpty(left)) return null;
  return (
    <Alert
      color="yellow"
      p="sm"
      title="What you typed was not sent"
      withCloseButton
      closeButtonLabel="Discard what you typed"
      onClose={() => replace({})}
    >
      <Stack gap={4}>
        {!card && draft.question && <Text size="xs">No longer yours to answer: {isolated(draft.question)}</Text>}
        {!isEmpty({ edits: left.edits }) && <ValueView value={left.edits} field={card} />}
        {[left.text, left.comment].filter(Boolean).map((typed, index) => (
          <div key={index} className="typed-text">
            {typed}
          </div>
        ))}
      </Stack>
    </Alert>
  );
}

/** The cards that were typed on, and left the inbox while it was not in view. Undefined until they are read. */
export function useLeftBehind(inbox: Card[] | undefined): { id: string; card?: Card }[] | undefined {
  const [typedOn] = useState(useDrafts().ids);
  const ids = inbox ? typedOn.filter((id) => !inbox.some((card) => card.id === id)) : [];
  const reads = useQueries({
    queries: ids.map((id) => ({
      queryKey: ["left-card", id],
      // A failure is an answer too, or asking again would hide the inbox each time.
      queryFn: () => api.get<Card>(`checkpoints/${id}/`).catch(() => null),
      staleTime: Infinity,
      gcTime: 0,
    })),
  });
  if (!inbox || reads.some((read) => read.isPending)) return undefined;
  return ids.map((id, index) => ({ id, card: reads[index]?.data ?? undefined }));
}
