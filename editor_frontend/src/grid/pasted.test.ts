import { expect, it } from "vitest";
import { asCopied, readPasted } from "./pasted";

it.each([
  ["a\tb\r\nc\td\r\n", "a|b / c|d"],
  ["a\t\n\tb", "a| / |b"],
  ["a\n\nb\n", "a /  / b"],
  ['"two\nlines"\t"say ""hi"""', 'two\nlines|say "hi"'],
  ['12" pipe\t"quoted"\t"open', '12" pipe|"quoted"|"open'],
  ["", ""],
])("reads %j", (text, cells) => {
  const rows = readPasted(text).map((row) => row.join("|"));
  expect(rows.join(" / ")).toBe(cells);
});

it("pastes what it copied", () => {
  for (const text of ["plain", 'a "b"\nc', "a\tb"]) expect(readPasted(asCopied(text))).toEqual([[text]]);
});
