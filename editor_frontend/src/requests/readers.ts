/** Who will read what is typed into a comment box. */
import type { Card } from "../api/schema";
import { showList } from "../flow/format";
import { optionLabel } from "../inbox/cards";
import { isolated } from "../ui/direction";
import { nameOf } from "../ui/names";

const OVERSEERS = "those who oversee the flow";

export const REVIEWERS_READ = `Only this card’s reviewers and ${OVERSEERS} will read it.`;

export function threadReaders(requester: string | null, me: string): string {
  const others = ["everyone who has had a card for this request", OVERSEERS];
  const readers = requester && requester !== me ? [nameOf(requester), ...others] : others;
  return `It will be read by ${showList(readers)}.`;
}

export function answerReaders({ refusals, askedBy }: Pick<Card, "refusals" | "askedBy">, me: string): string {
  if (!refusals.length) return REVIEWERS_READ;
  const choices = showList(
    refusals.map((choice) => `“${isolated(optionLabel(choice))}”`),
    "or",
  );
  const otherwise = `Otherwise only this card’s reviewers and ${OVERSEERS} read it.`;
  return `With ${choices} it is your reason. ${threadReaders(askedBy, me)} ${otherwise}`;
}

export const readersOfSeveral = `With a refusal it is your reason, and each requester reads it, like everyone who has had a card for that request. Otherwise only the cards’ reviewers and ${OVERSEERS} read it.`;
