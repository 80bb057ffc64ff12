import { Paper, Text, VisuallyHidden } from "@mantine/core";
import { CheckCheck } from "lucide-react";
import { useLayoutEffect } from "react";
import { FilterChip } from "../ui/FilterChip";
import { useFilters } from "../ui/filters";
import { plural } from "../ui/format";
import { Empty, Pending } from "../ui/States";
import { AnswerSeveral } from "./AnswerSeveral";
import { CardFilters } from "./CardFilters";
import { isPlainChoice, isWaiting, matches } from "./cards";
import { OneByOne } from "./OneByOne";
import { refreshInbox, tidyInbox, useInbox } from "./useInbox";

export function ToAnswer() {
  const { cards: all, loaded, error } = useInbox();
  const filters = useFilters();
  useLayoutEffect(tidyInbox, [loaded]);
  if (!loaded) return <Pending query={{ error, refetch: refreshInbox }} />;

  const wanted = { q: filters.get("q"), flow: filters.get("flow"), overdue: !!filters.get("overdue") };
  const cards = all.filter((card) => matches(card, wanted));
  const waiting = cards.filter(isWaiting);
  const several = filters.get("several") && waiting.filter(isPlainChoice);
  return (
    <>
      <CardFilters cards={all}>
        <FilterChip name="overdue">Overdue</FilterChip>
        <FilterChip name="several">Answer several</FilterChip>
      </CardFilters>
      <VisuallyHidden role="status">{plural(waiting.length, "question")} to answer</VisuallyHidden>
      {several && several.length < waiting.length && (
        <Text size="sm" c="dimmed">
          Left out here: {plural(waiting.length - several.length, "card")} with something to fill in.
        </Text>
      )}
      {several ? <AnswerSeveral cards={several} /> : <OneByOne cards={cards} />}
      {!waiting.length && (
        <Paper withBorder>
          {all.some(isWaiting) ? (
            <Empty icon={<CheckCheck />} title="No card matches">
              Try other words, or fewer filters.
            </Empty>
          ) : (
            <Empty icon={<CheckCheck />} title="Nothing is waiting for you">
              When a flow needs your answer, its card appears here by itself.
            </Empty>
          )}
        </Paper>
      )}
    </>
  );
}
