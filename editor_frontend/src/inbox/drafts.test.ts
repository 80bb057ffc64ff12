import { expect, test } from "vitest";
import type { Card } from "../api/schema";
import { notSent } from "./drafts";

const draft = { comment: "Too dear ", edits: { sum: "5" } };
const card = (answers: object[], notes: object[] = []) => ({ answers, notes }) as Card;

test.each([
  ["a colleague answered", card([{ by: "ann", comment: "Too dear" }]), draft],
  ["the card went to someone else", undefined, draft],
  ["the answer arrived, and its reply was lost", card([{ by: "bob", comment: "Too dear" }]), {}],
  ["it was answered with several others", card([{ by: "bob", comment: null }]), { comment: draft.comment }],
  ["the comment arrived by itself", card([], [{ by: "bob", text: "Too dear " }]), { edits: draft.edits }],
])("what was not sent, when %s", (_, closed, expected) => {
  expect(notSent(draft, closed, "bob")).toEqual(expected);
});
