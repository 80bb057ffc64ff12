import { expect, it } from "vitest";
import { NOT_ENOUGH_EXIT } from "../holds";
import { exitsOf } from "../summaries";
import { at, edited, flowOf, set, stepOf } from "./flows";

it("a step gains the exit for not enough when it starts to hold, and loses it when it stops", () => {
  const before = flowOf([{ name: "do", kind: "tool", tool: "rows.get" }]);
  const holding = edited(before, set(at("do"), { tool: "rows.hold" }));
  const [, exit] = exitsOf(holding, stepOf(holding, "do"));
  expect([exit?.label, stepOf(holding, exit?.target ?? "").outcome]).toEqual([NOT_ENOUGH_EXIT, "not enough"]);
  expect(edited(holding, set(at("do"), { tool: "rows.get" }))).toEqual(before);
});
