import { describe, expect, it } from "vitest";
import type { JsonObject } from "../../api/json";
import { slipsIn } from "../slips";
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
