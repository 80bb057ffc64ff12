import { expect, it } from "vitest";
import { differences } from "./differences";

it("shows an agent's or a team's changes with the labels and units of its form", () => {
  const before = { needsApproval: ["pay"], budget: { maxSteps: 9, maxCostMinorUnits: 50, maxWallClockMs: 60_000 } };
  const after = { prices: { inputPerMillion: 7.5 }, budget: { maxSteps: 9, maxCostMinorUnits: 5000 } };
  expect(differences(before, after)).toEqual([
    { label: "Ask a person first for", before: ["pay"] },
    { label: "Most cost", before: "0.50", after: "50.00" },
    { label: "Most time", before: "1 minute" },
    { label: "Price of a million tokens read", after: "0.075" },
  ]);
});
