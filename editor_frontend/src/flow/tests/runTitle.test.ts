import { describe, expect, it } from "vitest";
import { at, blank, edited, set } from "./flows";

const item = { name: "item", type: "text" };
const amount = { name: "amount", type: "number", currency: "EUR" };
const form = (...input: object[]) => set(at(null), { input });

describe("the title of each run", () => {
  it("is the first required text and the first amount", () => {
    const note = { name: "note", type: "text", required: false };
    expect(edited(blank(), form(amount), form(amount, note, item)).title).toBe("{{$.item}}, {{$.amount}}");
  });

  it("follows a field that is renamed, changed or removed", () => {
    const flow = edited(blank(), form(item, amount), {
      type: "rename",
      spot: at(null, "input", 0, "name"),
      to: "thing",
    });
    expect(edited(flow, set(at(null, "input", 1), { currency: undefined })).title).toBe("{{$.thing}}");
    expect(edited(flow, form()).title).toBeUndefined();
  });

  it.each(["Purchase", undefined])("stays %s once its author has made it so", (title) => {
    expect(edited(blank(), form(item), set(at(null), { title }), form(item, amount)).title).toBe(title);
  });
});
