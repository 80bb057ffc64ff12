/** The inbox as this tab knows it: open cards, and those that closed while it watched. */
import { isNumber, isObject, type Json } from "../api/json";
import type { Card } from "../api/schema";
import { showList } from "../ui/format";

export const isWaiting = (card: Card) => card.status === "open" && card.canAnswer;

/** News may come out of order, by socket and by HTTP. A card never opens again, nor loses an answer. */
function later(known: Card, heard: Card): Card {
  const isStale = known.status !== "open" ? heard.status === "open" : heard.answers.length < known.answers.length;
  return isStale ? known : heard;
}

/** Known cards keep their place and new ones go last, so that nothing moves under the pointer. */
export function withNews(cards: readonly Card[], news: readonly Card[]): Card[] {
  const byId = new Map(cards.map((card) => [card.id, card]));
  for (const card of news.toSorted((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt))) {
    const known = byId.get(card.id);
    if (known || card.status === "open") byId.set(card.id, known ? later(known, card) : card);
  }
  return [...byId.values()];
}

export function optionLabel(option: Json): string {
  if (typeof option === "boolean") return option ? "Yes" : "No";
  if (typeof option === "string" || isNumber(option)) return String(option);
  return Object.values(option ?? {})
    .map(optionLabel)
    .join(", ");
}

/** Ends a sentence that begins with who answered. */
export function answerInWords(value: Json | undefined): string {
  const choice = isObject(value) ? value.choice : value;
  if (choice != null) return `answered “${optionLabel(choice)}”`;
  return value == null ? "chose not to decide" : "filled in the form";
}

export function closingInWords(card: Card, me: string): string {
  if (card.status === "cancelled") return "No longer needed: this work was stopped";
  if (card.status === "expired") return "The time to answer ran out";
  const answers = card.answers.map(({ by, value }) => `${by === me ? "You" : by} ${answerInWords(value)}`);
  return showList(answers) || "No longer yours to answer";
}
