/** What a reviewer has typed on a card and not sent. */
import { useState } from "react";
import type { JsonObject } from "../api/json";
import { useMe } from "../api/people";
import type { Card } from "../api/schema";
import { unsent } from "../ui/form/unsent";

export type Draft = {
  comment?: string;
  text?: string;
  /** Only the fields that were changed. */
  edits?: JsonObject;
  /** Names a card that can no longer be read. */
  question?: string;
};

export const isEmpty = ({ comment, text, edits }: Draft) =>
  !comment?.trim() && !text?.trim() && !Object.keys(edits ?? {}).length;

/** A request can arrive though its reply does not, so only the card can say what was sent. */
export function notSent(
  draft: Draft,
  card: (Pick<Card, "answers" | "notes"> & Partial<Pick<Card, "sentBack">>) | undefined,
  me: string,
): Draft {
  const vote = card?.answers.find(({ by }) => by === me);
  const sentBack = card?.sentBack?.by === me ? card.sentBack : undefined;
  const said = [
    vote?.comment,
    sentBack?.comment,
    ...(card?.notes ?? []).filter(({ by }) => by === me).map(({ text }) => text),
  ];
  const comment = said.some((text) => text?.trim() === draft.comment?.trim()) ? undefined : draft.comment;
  return (vote ?? sentBack) ? { comment } : { ...draft, comment };
}

export const useDrafts = () => unsent(useMe().name, "card");

export function useDraft(id: string) {
  const drafts = useDrafts();
  const [draft, setDraft] = useState<Draft>(() => drafts.read(id) ?? {});
  const replace = (next: Draft) => {
    setDraft(next);
    if (isEmpty(next)) drafts.forget(id);
    else drafts.keep(id, next);
  };
  return [draft, replace] as const;
}
