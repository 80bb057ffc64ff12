import { Stack, Text } from "@mantine/core";
import type { RequestView } from "../api/schema";
import { showList } from "../flow/format";
import { optionLabel, voterInWords } from "../inbox/cards";
import { isolated } from "../ui/direction";
import { nameOf } from "../ui/names";
import { Section } from "../ui/Page";
import { Caption, Note, TypedText } from "../ui/text";
import { Time } from "../ui/Time";

function inWords(entry: RequestView["timeline"][number]): string {
  const step = `“${isolated(entry.label ?? "")}”`;
  const who = nameOf(entry.by);
  switch (entry.kind) {
    case "sent":
      return entry.by ? `${who} sent the request` : "The request came in";
    case "resubmitted":
      return `${who} corrected it and sent it again`;
    case "retried":
      return "It was tried again from where it stopped";
    case "answered":
      if (!entry.by) return `${step} was answered`;
      if (entry.choice === null) return `${voterInWords(entry)} answered ${step}`;
      return `${voterInWords(entry)} answered “${isolated(optionLabel(entry.choice))}” at ${step}`;
    case "expired":
      return `The time to answer ${step} ran out`;
    case "sent-back":
      return `${who} sent it back`;
    case "withdrawn":
      return "It was withdrawn";
    case "cancelled":
      return entry.by ? `${who} stopped it` : "It was stopped";
    case "failed":
      return "It could not be finished";
    case "completed":
      return "It ended";
  }
}

export function RequestTimeline({ request: { timeline, timelineIsCut, upcoming } }: { request: RequestView }) {
  return (
    <Section title="What has happened" gap="sm">
      {timelineIsCut && <Note>The oldest answers are left out.</Note>}
      <Stack component="ol" gap={8} m={0} p={0} style={{ listStyle: "none" }}>
        {timeline.map((entry, index) => (
          <li key={index}>
            <Text size="sm">{inWords(entry)}</Text>
            {entry.comment && (
              <div className="nested">
                <TypedText>{entry.comment}</TypedText>
              </div>
            )}
            <Caption>
              <Time at={entry.at} />
            </Caption>
          </li>
        ))}
      </Stack>
      {upcoming.length > 0 && <Note>May still come: {showList(upcoming.map((label) => `“${isolated(label)}”`))}.</Note>}
    </Section>
  );
}
