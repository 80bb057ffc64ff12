import { Box, Group, Paper, Text, ThemeIcon } from "@mantine/core";
import { Check, CircleSlash } from "lucide-react";
import type { ReactNode } from "react";
import { useMe } from "../api/people";
import type { Card } from "../api/schema";
import { Time } from "../ui/Time";
import { closingInWords } from "./cards";
import { subjectOf } from "./OpenCard";

/** What is left of a card that needs no more of this person: who answered, and how. */
export function Receipt({ card, children }: { card: Card; children?: ReactNode }) {
  const me = useMe();
  const last = card.answers.at(-1);
  return (
    <Paper withBorder px="lg" py="sm">
      <Group wrap="nowrap" align="flex-start" gap="sm">
        <ThemeIcon variant="light" radius="xl" color={last ? "indigo" : "gray"} mt={4}>
          {last ? <Check size={16} /> : <CircleSlash size={16} />}
        </ThemeIcon>
        <Box miw={0} flex={1}>
          <Text size="sm" fw={600}>
            {closingInWords(card, me.name)}
          </Text>
          <Text size="xs" c="dimmed">
            {subjectOf(card)} · <Time at={last?.at ?? card.createdAt} />
          </Text>
          {children}
        </Box>
      </Group>
    </Paper>
  );
}
