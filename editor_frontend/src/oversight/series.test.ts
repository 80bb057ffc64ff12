import { expect, test } from "vitest";
import { seriesOf, topOfScale } from "./series";

test("rare outcomes are counted together, and no run is lost", () => {
  const completed = [..."abcdefg"].map((outcome) => ({
    status: "completed" as const,
    outcome,
    counts: [1, 2],
    unanswered: 1,
  }));
  const series = seriesOf([{ status: "failed", outcome: null, counts: [0, 9], unanswered: 0 }, ...completed]);
  expect(series.map(({ label, counts }) => [label, ...counts])).toEqual([
    ...[..."ABCD"].map((label) => [label, 1, 2]),
    ["Other outcomes", 3, 6],
    ["Failed", 0, 9],
  ]);
  expect(series.map(({ unanswered }) => unanswered)).toEqual([1, 1, 1, 1, 3, 0]);
});

test("the scale ends at a round number that holds the tallest day", () => {
  expect([0, 1, 3, 20, 21, 1234].map(topOfScale)).toEqual([2, 2, 4, 20, 40, 1400]);
});
