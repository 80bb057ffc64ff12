/** The inbox as this tab knows it: open cards, and those that closed while it watched. */
import { isNumber, isObject, stringifyJson, type Json } from "../api/json";
import type { Card, Schemas, Wait } from "../api/schema";
import { isolated } from "../ui/direction";
import { showList } from "../flow/format";
import { nameOf } from "../ui/names";

const MOST_NAMES = 3;

export const isWaiting = (card: Card) => card.status === "open" && card.canAnswer;

export const isPlainChoice = (card: Card) => !card.fields && !!card.options?.length;

export const subjectOf = (card: Pick<Card, "flowName" | "runTitle">) =>
  [...new Set([card.flowName, card.runTitle])].filter(Boolean).map(isolated).join(" · ");

const progress = (card: Card) => card.answers.length + card.notes.length + card.commentCount;

/** Updates may come out of order, by socket and by HTTP. A card never opens again, nor loses an answer or a note. */
function newerOf(known: Card, incoming: Card): Card {
  const isStale = known.status !== "open" ? incoming.status === "open" : progress(incoming) < progress(known);
  return isStale || (known.erased && !incoming.erased) ? known : incoming;
}

const dueOf = (card: Card) => (card.dueAt ? Date.parse(card.dueAt) : Number.MAX_SAFE_INTEGER);

export const dueFirst = (cards: readonly Card[]) =>
  cards.toSorted((a, b) => dueOf(a) - dueOf(b) || Date.parse(a.createdAt) - Date.parse(b.createdAt));

/** Known cards keep their place and new ones go last, so that nothing moves under the pointer. */
export function mergeCards(cards: readonly Card[], updates: readonly Card[]): Card[] {
  const byId = new Map(cards.map((card) => [card.id, card]));
  for (const card of dueFirst(updates)) {
    const known = byId.get(card.id);
    if (known || card.status === "open") byId.set(card.id, known ? newerOf(known, card) : card);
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
  const who = vote.by === me ? "You" : nameOf(vote.by);
  return vote.onBehalfOf ? `${who}, for ${vote.onBehalfOf === me ? "you" : nameOf(vote.onBehalfOf)},` : who;
}

/** Ends a sentence that begins with who answered. */
export function answerInWords(value: Json | undefined): string {
  const choice = isObject(value) ? value.choice : value;
  if (choice != null) return `answered “${isolated(optionLabel(choice))}”`;
  return value == null ? "chose not to decide" : "filled in the form";
}

/** An erased card no longer knows what was answered. */
export const voteInWords = (card: Pick<Card, "erased">, vote: Card["answers"][number], me?: string) =>
  `${voterInWords(vote, me)} ${card.erased ? "answered" : answerInWords(vote.value)}`;

/** Who can answer now, and how many of them must. */
export function audienceInWords(audience: Pick<Wait, "people" | "peopleCount" | "standIns" | "votesNeeded">): string {
  const standIns = audience.standIns?.map((name) => `${nameOf(name)} (standing in)`) ?? [];
  const people = [...(audience.people?.map(nameOf) ?? []), ...standIns];
  const others = (audience.peopleCount ?? 0) + standIns.length - MOST_NAMES;
  const names = others > 1 ? [...people.slice(0, MOST_NAMES), `${others} others`] : people;
  const needed = audience.votesNeeded ?? 1;
  if (!people.length) return "an admin to reassign it";
  if (needed === 1) return showList(names, "or");
  const tooFew = (audience.peopleCount ?? 0) < needed;
  return tooFew ? `${needed} people (so far it has only ${showList(names)})` : `${needed} of ${showList(names)}`;
}

function expiryInWords({ assumed, answers }: Card): string {
  if (assumed === null) return "The time to answer ran out";
  const choice = isObject(assumed) ? assumed.choice : assumed;
  const taken = choice == null ? "a preset form" : `“${isolated(optionLabel(choice))}”`;
  return `${answers.length ? "Too few agreed" : "Nobody answered"} in time, so the flow assumed ${taken}`;
}

/** Why one answer was enough, on a card that needed several. */
export function shortcutInWords({ settledBy, quorum, veto }: Card): string | null {
  const despite = `although ${quorum} people must otherwise agree.`;
  if (settledBy === "veto") return `One “${isolated(optionLabel(veto))}” is a veto: it settled this card, ${despite}`;
  return settledBy === "enough" && quorum > 1 ? `Choosing not to decide closed this card, ${despite}` : null;
}

export function closingInWords(card: Card, me: string): string {
  if (card.sentBack) return `${voterInWords(card.sentBack, me)} sent it back to be corrected`;
  if (card.corrected) return "No longer needed: the requester corrected it, and sent it again";
  if (card.status === "cancelled") return "No longer needed: this work was stopped";
  if (card.status === "expired") return expiryInWords(card);
  const answers = card.answers.map((vote) => voteInWords(card, vote, me));
  return showList(answers) || "No longer yours to answer";
}

/** Why an answer among several was refused. `card` is null if this person may no longer see it. */
export function refusalInWords({ status, detail, card }: Schemas["AnswerResult"], me: string): string | null {
  const cameTooLate = status === 409 && (card?.status === "answered" || (card?.status === "open" && !card.canAnswer));
  return cameTooLate && card.answers.length ? `${closingInWords(card as Card, me)}.` : detail;
}
