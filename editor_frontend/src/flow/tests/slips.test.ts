import { describe, expect, it } from "vitest";
import type { JsonObject } from "../../api/json";
import type { Person } from "../../api/schema";
import { slipsIn } from "../slips";
import { understaffed } from "../staffing";
import { flowOf } from "./flows";

const places = (step: JsonObject) => slipsIn(flowOf([{ name: "one", ...step }])).map(({ spot }) => spot.keys.join("/"));

describe("a call to a web service", () => {
  it.each<[JsonObject, string[]]>([
    [{ url: "/orders" }, ["input/url"]],
    [{ url: "shop.example/{{$.id}}" }, ["input/url"]],
    [{ url: "/orders", connection: "shop" }, []],
    [{ url: " HTTPS://shop.example" }, []],
    [{ url: "{{$.base}}/orders" }, []],
    [{ url: "https://shop.example", json: { item: "Desk" } }, ["input/method"]],
    [{ url: "https://shop.example", json: [1], method: "get" }, ["input/method"]],
    [{ url: "https://shop.example", json: {} }, []],
    [{ url: "https://shop.example", json: { item: "Desk" }, method: "POST" }, []],
    [{ url: "https://shop.example", json: { item: "Desk" }, method: "{{$.method}}" }, []],
  ])("with %j is warned of at %j", (input, expected) => {
    expect(places({ kind: "tool", tool: "http.request", input })).toEqual(expected);
  });
});

describe("a question", () => {
  const assignees = { users: ["ann"] };
  it.each<[JsonObject, string[]]>([
    [{ timeoutMs: 3, remindAfterMs: 3, escalate: { afterMs: 4, assignees } }, ["remindAfterMs", "escalate/afterMs"]],
    [{ timeoutMs: 3, remindAfterMs: 2, escalate: { afterMs: 2, assignees } }, []],
    [{ remindAfterMs: 5, escalate: { afterMs: 2, assignees: {} } }, ["escalate/assignees"]],
  ])("with %j is warned of at %j", (keys, expected) => {
    expect(places({ kind: "checkpoint", question: "OK?", ...keys })).toEqual(expected);
  });
});

describe("the people who are asked", () => {
  const person = (name: string, groups: string[], more: Partial<Person> = {}): Person => ({
    ...{ name, groups, email: `${name}@example.com`, roles: ["reviewer"], manager: null, active: true },
    ...more,
  });
  const people = [
    person("Dana", ["Managers", "Finance"]),
    person("Mark", ["Managers"], { roles: ["admin"] }),
    person("Felix", ["Finance"], { roles: [] }),
    person("Gone", ["Finance"], { active: false }),
  ];
  const ask = (name: string, keys: JsonObject) => ({ name, kind: "checkpoint", question: "OK?", ...keys });
  const first = ask("first", { label: "Manager", assignees: { groups: ["managers"] }, next: "second" });
  const remedy = "An admin can give Felix the role Reviewer, under People.";
  it.each<[JsonObject, string[]]>([
    [{ assignees: { groups: ["Finance"] } }, []],
    [{ assignees: { users: ["dana@example.com"] } }, []],
    [{ assignees: { users: ["Felix"], from: "$.boss" } }, []],
    [{ assignees: { users: ["Felix"] } }, [`Nobody who is asked can answer. ${remedy}`]],
    [{ assignees: { users: ["Gone"] } }, ["Nobody who is asked can answer. Ask more people."]],
    [{ assignees: { groups: ["Finance"] }, quorum: 2 }, [`Only Dana can answer, but 2 must agree. ${remedy}`]],
    [
      { assignees: { groups: ["Finance"] }, excludeAnswerersOf: ["first"] },
      [`If Dana answers “Manager”, too few are left to answer this. ${remedy}`],
    ],
    [{ assignees: { groups: ["Managers"] }, excludeAnswerersOf: ["first"] }, []],
  ])("by %j give %j", (keys, expected) => {
    expect(understaffed(flowOf([first, ask("second", keys)]), people).map(({ message }) => message)).toEqual(expected);
  });
});
