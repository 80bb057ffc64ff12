import { expect, it } from "vitest";
import { changesToSend } from "./changes";

const opened = { email: "a@x.test", roles: ["admin", "author"], settings: { host: "a", port: 1 } };
const current = { email: "a@x.test", roles: ["author"], settings: { host: "b", port: 1 } };

it("sends only what was edited", () => {
  expect(changesToSend(opened, { ...opened, email: "b@x.test" }, current)).toEqual({ email: "b@x.test" });
});

it("keeps a colleague's change to the same list or group of settings", () => {
  const edited = { ...opened, roles: ["admin", "author", "auditor"], settings: { host: "a", port: 2 } };
  expect(changesToSend(opened, edited, current)).toEqual({
    roles: ["author", "auditor"],
    settings: { host: "b", port: 2 },
  });
});

it("refuses to overwrite a value that a colleague changed, or a record that is gone", () => {
  expect(() => changesToSend(opened, { ...opened, settings: { host: "c", port: 1 } }, current)).toThrow("Someone else");
  expect(() => changesToSend(opened, opened, undefined)).toThrow("Someone else");
});
