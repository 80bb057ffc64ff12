import { Box, Group, Paper, Stack, Text, ThemeIcon } from "@mantine/core";
import { Check, CircleSlash } from "lucide-react";
import type { ReactNode } from "react";
import { useMe } from "../api/people";
import type { Card } from "../api/schema";
import { isolated } from "../ui/direction";
import { Caption, InlineLink, Subheading, TypedText } from "../ui/text";
import { Time } from "../ui/Time";
import { Facts, ValueView } from "../ui/ValueView";
import { Reads, Trail } from "./CardParts";
import { closingInWords, shortcutInWords, subjectOf } from "./cards";
import classes from "./inbox.module.css";
import { NotSent } from "./NotSent";
import { Previews } from "./Preview";

/** What is left of a card that needs no more of this person: who answered, and how. */
export function Receipt({ card, children }: { card: Card; children?: ReactNode }) {
  const me = useMe();
  const last = card.answers.at(-1);
  const at = card.closedAt ?? last?.at;
  const isAnswered = last && !["expired", "cancelled"].includes(card.status);
  const shortcut = shortcutInWords(card);
  return (
    <Paper withBorder px="lg" py="sm" className={classes.receipt}>
      <Group wrap="nowrap" align="flex-start" gap="sm">
        <ThemeIcon variant="light" radius="xl" color={isAnswered ? "indigo" : "gray"} mt={4}>
          {isAnswered ? <Check size={16} /> : <CircleSlash size={16} />}
        </ThemeIcon>
        <Box miw={0} flex={1}>
          <Subheading>{closingInWords(card, me.name)}</Subheading>
          {card.sentBack?.comment && <TypedText>{card.sentBack.comment}</TypedText>}
          {shortcut && <Text size="sm">{shortcut}</Text>}
          <Caption>
            <InlineLink href={`/inbox/${card.id}/`}>{subjectOf(card)}</InlineLink>
            {at && " · "}
            {at && <Time at={at} />}
            {" · "}
            <InlineLink href={`/requests/${card.runId}/`}>Request #{card.requestNumber}</InlineLink>
          </Caption>
          <TypedText mt={2} lineClamp={children ? undefined : 1}>
            {card.erased ? "Its question, facts and answers were erased." : isolated(card.question)}
          </TypedText>
          {children}
        </Box>
      </Group>
      <NotSent id={card.id} card={card} />
    </Paper>
  );
}

export function PastCard({ card, withPreviews }: { card: Card; withPreviews?: boolean }) {
  const form = card.fields && card.answers.at(-1)?.value;
  // The heading names each vote of a card that was answered, so only comments would add to it.
  const votes = card.answers.filter((vote) => vote.comment || ["expired", "cancelled"].includes(card.status));
  return (
    <Receipt card={card}>
      <Stack gap={6} mt={6}>
        <Reads card={card} />
        {withPreviews && <Previews files={card.files} />}
        {form && <Facts facts={[["What was filled in", <ValueView key="form" value={form} field={card} />]]} />}
        <Trail card={card} votes={votes} />
      </Stack>
    </Receipt>
  );
}
