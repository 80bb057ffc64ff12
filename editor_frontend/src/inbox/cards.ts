/** The inbox as this tab knows it: open cards, and those that closed while it watched. */
import { isNumber, isObject, stringifyJson, type Json } from "../api/json";
import type { Card, Schemas } from "../api/schema";
import { isolated } from "../ui/direction";
import { showList } from "../flow/format";

export const isWaiting = (card: Card) => card.status === "open" && card.canAnswer;

export const isPlainChoice = (card: Card) => !card.fields && !!card.options?.length;

export const subjectOf = (card: Pick<Card, "flowName" | "runTitle">) =>
  [...new Set([card.flowName, card.runTitle])].filter(Boolean).map(isolated).join(" · ");

const progress = (card: Card) => card.answers.length + card.notes.length;

/** News may come out of order, by socket and by HTTP. A card never opens again, nor loses an answer or a note. */
function later(known: Card, heard: Card): Card {
  const isStale = known.status !== "open" ? heard.status === "open" : progress(heard) < progress(known);
  return isStale ? known : heard;
}

const dueOf = (card: Card) => (card.dueAt ? Date.parse(card.dueAt) : Number.MAX_SAFE_INTEGER);

export const dueFirst = (cards: readonly Card[]) =>
  cards.toSorted((a, b) => dueOf(a) - dueOf(b) || Date.parse(a.createdAt) - Date.parse(b.createdAt));

/** Known cards keep their place and new ones go last, so that nothing moves under the pointer. */
export function withNews(cards: readonly Card[], news: readonly Card[]): Card[] {
  const byId = new Map(cards.map((card) => [card.id, card]));
  for (const card of dueFirst(news)) {
    const known = byId.get(card.id);
    if (known || card.status === "open") byId.set(card.id, known ? later(known, card) : card);
  }
  return [...byId.values()];
}

/** A card is overdue once it has called for a reminder or for more people. At its deadline it closes. */
export const matches = (card: Card, { flow, overdue }: { flow: string; overdue: boolean }) =>
  (!flow || card.flowId === flow) && (!overdue || !!card.remindedAt || !!card.escalatedAt);

export function sharedOptions([first, ...others]: readonly Card[]): Json[] {
  const offered = others.map((card) => new Set(card.options?.map((option) => stringifyJson(option))));
  return (first?.options ?? []).filter((option) => offered.every((options) => options.has(stringifyJson(option))));
}

export function optionLabel(option: Json): string {
  if (typeof option === "boolean") return option ? "Yes" : "No";
  if (typeof option === "string" || isNumber(option)) return String(option);
  return Object.values(option ?? {})
    .map(optionLabel)
    .join(", ");
}

export function voterInWords(vote: { by?: string | null; onBehalfOf?: string | null }, me?: string): string {
  const who = vote.by === me ? "You" : isolated(vote.by ?? "");
  return vote.onBehalfOf ? `${who}, for ${vote.onBehalfOf === me ? "you" : isolated(vote.onBehalfOf)},` : who;
}

/** Ends a sentence that begins with who answered. */
export function answerInWords(value: Json | undefined): string {
  const choice = isObject(value) ? value.choice : value;
  if (choice != null) return `answered “${isolated(optionLabel(choice))}”`;
  return value == null ? "chose not to decide" : "filled in the form";
}

export function closingInWords(card: Card, me: string): string {
  if (card.status === "cancelled") return "No longer needed: this work was stopped";
  if (card.status === "expired") return "The time to answer ran out";
  const answers = card.answers.map((vote) => `${voterInWords(vote, me)} ${answerInWords(vote.value)}`);
  return showList(answers) || "No longer yours to answer";
}

/** Why an answer among several was refused. `card` is null if this person may no longer see it. */
export function refusalInWords({ status, detail, card }: Schemas["AnswerResult"], me: string): string | null {
  const cameTooLate = status === 409 && (card?.status === "answered" || (card?.status === "open" && !card.canAnswer));
  return cameTooLate && card.answers.length ? `${closingInWords(card as Card, me)}.` : detail;
}
