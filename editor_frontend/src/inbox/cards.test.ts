import { expect, test } from "vitest";
import type { Card } from "../api/schema";
import { audienceInWords, dueFirst, refusalInWords, sharedOptions, mergeCards } from "./cards";

const card = (id: string, day: number, status: Card["status"] = "open") =>
  ({ id, status, createdAt: `2027-01-0${day}T00:00:00Z`, answers: [], notes: [] }) as unknown as Card;

test("new cards go last, even older ones, so that nothing moves under the pointer", () => {
  const cards = mergeCards([card("seen", 3)], [card("newer", 2), card("seen", 3), card("older", 1)]);
  expect(cards.map(({ id }) => id)).toEqual(["seen", "older", "newer"]);
});

test("a slow list cannot reopen a card that has closed", () => {
  expect(mergeCards([card("a", 1, "answered")], [card("a", 1)])).toEqual([card("a", 1, "answered")]);
});

test("the soonest due come first, and those with no deadline last", () => {
  const due = (id: string, day: number) => ({ ...card(id, 2), dueAt: `2027-02-0${day}T00:00:00Z` });
  const cards = dueFirst([card("never", 1), due("late", 9), due("soon", 3)]);
  expect(cards.map(({ id }) => id)).toEqual(["soon", "late", "never"]);
});

test("several cards can be given only an answer that all of them offer", () => {
  const offering = (...options: (string | boolean)[]) => ({ ...card("a", 1), options });
  expect(sharedOptions([offering("Pay", "Hold", "true"), offering("Hold", true)])).toEqual(["Hold"]);
});

test("an answer among several that came too late is told what was answered, if the card may be seen", () => {
  const answers = [{ by: "ravi", value: "Reject", comment: null, at: "2027-01-02T00:00:00Z", onBehalfOf: null }];
  const refusal = (status: number, state?: Card["status"], canAnswer = false) =>
    refusalInWords(
      { id: "a", status, detail: "Refused.", card: state ? { ...card("a", 1, state), answers, canAnswer } : null },
      "rita",
    );
  expect([refusal(409, "answered"), refusal(409, "open")]).toEqual(Array(2).fill("ravi answered “Reject”."));
  expect([refusal(404), refusal(409, "expired"), refusal(422, "open", true)]).toEqual(Array(3).fill("Refused."));
});

test.each([
  [19, 2, [], "2 of a, b, c and 16 others"],
  [2, 1, ["z"], "a, b or z (standing in)"],
  [1, 2, [], "2 people (so far it has only a)"],
  [0, 1, [], "an admin to reassign it"],
])("%i people, of whom %i must answer, are named truly", (peopleCount, votesNeeded, standIns, words) => {
  const people = "abcdefghij".split("").slice(0, peopleCount);
  expect(audienceInWords({ people, peopleCount, votesNeeded, standIns })).toBe(words);
});
