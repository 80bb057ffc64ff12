import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import FormattedMarkdown from "./FormattedMarkdown";

const shown = (text: string) => renderToStaticMarkup(createElement(FormattedMarkdown, { text }));

test("emphasis, lists and tables are formatted", () => {
  const html = shown("**Late**\n\n- a\n\n| x |\n|---|\n| 1 |");
  for (const part of ["<strong>Late</strong>", "<li>a</li>", "<td>1</td>"]) expect(html).toContain(part);
});

test("HTML stays text, nothing is loaded, and no words hide an address", () => {
  const html = shown("<img src=x> ![chart](https://a.example/p.png) [Pay](https://b.example/)");
  expect(html).not.toMatch(/<(img|a|link)\b/);
  expect(html).toContain("&lt;img src=x&gt; chart (https://a.example/p.png) Pay (https://b.example/)");
});
