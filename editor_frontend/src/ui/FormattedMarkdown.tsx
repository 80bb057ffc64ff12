import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import classes from "./markdown.module.css";

/** A model's headings are no part of the page's own outline. */
const Heading = ({ children }: { children?: ReactNode }) => (
  <p dir="auto">
    <strong>{children}</strong>
  </p>
);

/** A model may have been told what to write by a stranger, so no words hide an address, and nothing is loaded. */
const withAddress = (words: ReactNode, address: string | undefined) => (
  <>
    {words}
    {address && !(typeof words === "string" && address.endsWith(words)) && ` (${address})`}
  </>
);

const COMPONENTS: Components = {
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, Heading])),
  p: ({ children }) => <p dir="auto">{children}</p>,
  a: ({ children, href }) => withAddress(children, href),
  img: ({ alt, src }) => withAddress(alt || undefined, src),
  input: ({ checked }) => (checked ? "☑" : "☐"),
};

/** The library shows raw HTML as text. A single tilde means “about”, and strikes nothing out. */
export default function FormattedMarkdown({ text }: { text: string }) {
  return (
    <div className={classes.markdown}>
      <ReactMarkdown remarkPlugins={[[remarkGfm, { singleTilde: false }]]} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
