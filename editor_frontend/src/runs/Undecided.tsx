import { Alert, Text } from "@mantine/core";
import type { RunEvent } from "../api/schema";
import { useFirst } from "../ui/useFirst";
import { isUnanswered } from "./unanswered";
import { defaultInWords } from "./wording";

/** Why the run went on without a decision. If the run failed at the question instead, its banner says so. */
export function Undecided({ events, labelOf }: { events: RunEvent[]; labelOf: (event: RunEvent) => string }) {
  const passed = events.filter((event) => event.byDefault || (isUnanswered(event) && event.action === "skip"));
  const sentences = passed.map((event) =>
    event.byDefault
      ? `${defaultInWords(event, `“${labelOf(event)}”`)}.`
      : `“${labelOf(event)}” got no decision. ${event.error?.message}`,
  );
  const [shown, more] = useFirst([...new Set(sentences)], 4);
  if (!shown.length) return null;
  return (
    <Alert role="note" color="yellow" p="sm" radius={0}>
      {shown.map((sentence) => (
        <Text key={sentence} size="sm">
          {sentence}
        </Text>
      ))}
      {more}
    </Alert>
  );
}
