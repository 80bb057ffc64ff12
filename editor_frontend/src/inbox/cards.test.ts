import { expect, test } from "vitest";
import type { Card } from "../api/schema";
import { withNews } from "./cards";

const card = (id: string, day: number, status: Card["status"] = "open") =>
  ({ id, status, createdAt: `2027-01-0${day}T00:00:00Z`, answers: [] }) as unknown as Card;

test("new cards go last, even older ones, so that nothing moves under the pointer", () => {
  const cards = withNews([card("seen", 3)], [card("newer", 2), card("seen", 3), card("older", 1)]);
  expect(cards.map(({ id }) => id)).toEqual(["seen", "older", "newer"]);
});

test("a slow list cannot reopen a card that has closed", () => {
  expect(withNews([card("a", 1, "answered")], [card("a", 1)])).toEqual([card("a", 1, "answered")]);
});
