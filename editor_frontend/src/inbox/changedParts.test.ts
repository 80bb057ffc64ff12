import { expect, test } from "vitest";
import type { Json } from "../api/json";
import { changedParts } from "./changedParts";

const told = (was: Json, now: Json) => changedParts(was, now).map((part) => [part.labels.join(), part.was, part.now]);
const line = (item: string) => ({ item, count: 1 });
const [pen, ink, pad] = [line("pen"), line("ink"), line("pad")];

test("a changed cell is named by its line and its column", () => {
  expect(told([pen, ink], [pen, { item: "ink", count: 3 }])).toEqual([["Line 2,Count", 1, 3]]);
  expect(told(5, 3)).toEqual([["", 5, 3]]);
});

test("a line that comes or goes marks no other", () => {
  expect(told([pen, ink, pad], [pen, pad])).toEqual([["Line 2", ink, undefined]]);
  expect(told([ink, pad], [pen, ink, pad])).toEqual([["Line 1", undefined, pen]]);
});
