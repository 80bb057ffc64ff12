import { expect, it } from "vitest";
import type { JsonObject } from "../api/json";
import type { Field } from "../api/language";
import { type Draft, caughtUp, keepingMine, takingTheirs, withValues } from "./drafts";

const COLUMNS: Field[] = [
  { name: "team", type: "text" },
  { name: "budget", type: "number" },
  { name: "note", type: "text" },
];
const row = (revision: number, values: JsonObject) => ({ key: "Sales", address: "Sales", held: {}, revision, values });
const base = row(1, { team: "Sales", budget: 100 });
const draft: Draft = { id: "a", base, typed: { budget: "150", note: "mine" } };

it("a cell that is typed back is no change", () => {
  expect(withValues(draft, { budget: "100", note: null }, COLUMNS).typed).toEqual({});
});

it("someone's change to another column is no clash", () => {
  const theirs = row(2, { team: "SALES", budget: 100 });
  expect(caughtUp(draft, theirs)).toEqual({ ...draft, base: theirs });
});

it("a change to the same cell waits for a choice, and the other typed cells outlast either", () => {
  const theirs = row(2, { team: "Sales", budget: 80 });
  const clashing = caughtUp(draft, theirs);
  expect(clashing).toEqual({ ...draft, theirs });
  expect(keepingMine(clashing)).toEqual({ ...draft, base: theirs });
  expect(takingTheirs(clashing)).toEqual({ id: "a", base: theirs, typed: { note: "mine" } });
});

it("a row that was deleted meanwhile can be added again whole", () => {
  expect(keepingMine(caughtUp(draft, null))).toEqual({
    id: "a",
    typed: { team: "Sales", budget: "150", note: "mine" },
  });
});
