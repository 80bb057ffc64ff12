import { lazy, Suspense } from "react";

const Formatted = lazy(() => import("./FormattedMarkdown"));

/** What a model wrote. The parser is loaded on first use, and until then the text is shown as it is. */
export function Markdown({ text }: { text: string }) {
  return (
    <Suspense fallback={<span className="typed-text">{text}</span>}>
      <Formatted text={text} />
    </Suspense>
  );
}
