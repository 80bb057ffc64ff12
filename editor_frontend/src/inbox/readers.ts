/** Who will read what is typed into a comment box. */
import type { Card } from "../api/schema";
import { showList } from "../flow/format";
import { optionLabel } from "./cards";
import { isolated } from "../ui/direction";
import { nameOf } from "../ui/names";

const OVERSEERS = "those who oversee the flow";

export const REVIEWERS_READ = `Only this card’s reviewers and ${OVERSEERS} will read it.`;

export function threadReaders(requester: string | null, me: string): string {
  const others = ["everyone who has had a card for this request", OVERSEERS];
  const readers = requester && requester !== me ? [nameOf(requester), ...others] : others;
  return `It will be read by ${showList(readers)}.`;
}

/** `isBrief` is for a box that is still empty, so that the answers stay in view on a phone. */
export function answerReaders({ refusals, askedBy }: Card, me: string, { isBrief }: { isBrief: boolean }): string {
  if (!refusals.length) return isBrief ? "For reviewers, and not for the requester." : REVIEWERS_READ;
  const choices = showList(
    refusals.map((choice) => `“${isolated(optionLabel(choice))}”`),
    "or",
  );
  if (isBrief) return `For reviewers. With ${choices}, ${nameOf(askedBy)} reads it too.`;
  const otherwise = `Otherwise only this card’s reviewers and ${OVERSEERS} read it.`;
  return `With ${choices} it is your reason. ${threadReaders(askedBy, me)} ${otherwise}`;
}

export const readersOfSeveral = `With a refusal it is your reason, and each requester reads it, like everyone who has had a card for that request. Otherwise only the cards’ reviewers and ${OVERSEERS} read it.`;
