import { expect, it } from "vitest";
import { parseNumber } from "../../api/json";
import { readMoney, readNumber, shiftPoint } from "../numbers";

it.each([
  ["0.5", "en", "0.5"],
  [".5", "en", "0.5"],
  ["500.", "en", "500"],
  [" -1,200.50 ", "en", "-1200.50"],
  ["1.200,5", "de", "1200.5"],
  ["9007199254740993", "en", "9007199254740993"],
  ["0,5", "en", undefined],
  ["0.500", "de", undefined],
  ["5k", "en", undefined],
  ["-", "en", undefined],
])("reads %j typed in %s", (typed, locale, digits) => {
  expect(readNumber(typed, locale)).toEqual(digits && parseNumber(digits));
});

it.each([
  ["$0.50", "en", "0.50"],
  ["0,75", "en", "0.75"],
  ["0.75 €", "de", "0.75"],
  ["USD 1,200", "en", "1200"],
  ["1.200,50 EUR", "en", "1200.50"],
  ["50¢", "en", undefined],
  ["$", "en", undefined],
  ["$5k", "en", undefined],
])("reads the money %j typed in %s", (typed, locale, digits) => {
  expect(readMoney(typed, locale)).toEqual(digits && parseNumber(digits));
});

it("turns money into hundredths and back without a float's error", () => {
  expect([shiftPoint(1.1, 2), shiftPoint(0.005, 2), shiftPoint(7, -2), shiftPoint(0, 2)]).toEqual([110, 0.5, 0.07, 0]);
});
