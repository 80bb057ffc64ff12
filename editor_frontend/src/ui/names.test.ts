import { expect, test } from "vitest";
import { directoryQuery } from "../api/people";
import { queryClient } from "../api/queries";
import { nameOf } from "./names";

test("a full name is shown, and nobody can pass for someone else by it", () => {
  const fullNames = { ann: "Ann Lee", jo: "Jo Kim", jo2: "jo kim", eve: "bob", left: "Lou Gone" };
  queryClient.setQueryData(directoryQuery.queryKey, { people: ["ann", "bob", "eve", "jo"], groups: [], fullNames });
  expect(["ann", "bob", "eve", "jo", "left", "constructor", "guest <s@x.example>", null].map(nameOf)).toEqual([
    "Ann Lee",
    "bob",
    "bob (eve)",
    "Jo Kim (jo)",
    "Lou Gone",
    "constructor",
    "guest (s@x.example)",
    "",
  ]);
});
