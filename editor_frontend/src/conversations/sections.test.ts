import { expect, test } from "vitest";
import { sectionsOf } from "./sections";

test("what an agent was shown is titled in words, not by its path", () => {
  expect(sectionsOf("Check it\n\n## $.order.dueDate\n\nMay\n\nor June\n\n## The result of Drafter\n\nHi")).toEqual({
    lead: "Check it",
    sections: [
      { title: "Order › Due date", text: "May\n\nor June" },
      { title: "The result of Drafter", text: "Hi" },
    ],
  });
});
