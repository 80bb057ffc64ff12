import { expect, test } from "vitest";
import { isolated } from "./direction";

const shown = (text: string) => isolated(text).replaceAll("\u2067", "<").replaceAll("\u2069", ">");

test.each([
  ["Müller & Söhne, €374.50", "Müller & Söhne, €374.50"],
  ["شركة النور, €374.50", "<شركة النور>, €374.50"],
  ["Pay שלום 2026-114 to نور?", "Pay <שלום> 2026-114 to <نور>?"],
  ["هل ندفع €500 إلى نور؟", "<هل ندفع €500 إلى نور؟>"],
  ["نور\n5 نور", "<نور>\n5 <نور>"],
  ["Acme\u202e, €374.50", "Acme, €374.50"],
])("what runs from right to left in %j is kept apart from what follows", (text, expected) => {
  expect(shown(text)).toBe(expected);
});
