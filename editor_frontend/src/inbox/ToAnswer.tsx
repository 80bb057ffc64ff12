import { Paper, VisuallyHidden } from "@mantine/core";
import { CheckCheck } from "lucide-react";
import { useLayoutEffect } from "react";
import { FilterChip } from "../ui/FilterInputs";
import { useFilters } from "../ui/filters";
import { plural } from "../flow/format";
import { Empty, Pending } from "../ui/States";
import { Note } from "../ui/text";
import { AnswerSeveral } from "./AnswerSeveral";
import { CardFilters } from "./CardFilters";
import { isPlainChoice, isWaiting, matches } from "./cards";
import { NotSent, useLeftBehind } from "./NotSent";
import { OneByOne } from "./OneByOne";
import { Receipt } from "./Receipt";
import { useCardSearch } from "./useCardSearch";
import { refreshInbox, tidyInbox, useInbox } from "./useInbox";

export function ToAnswer() {
  const { cards: all, loaded, error } = useInbox();
  const filters = useFilters();
  const search = useCardSearch(filters.get("q"), all);
  useLayoutEffect(tidyInbox, [loaded]);
  const leftBehind = useLeftBehind(loaded ? all : undefined);
  if (!leftBehind) return <Pending query={{ error, refetch: refreshInbox }} />;

  const wanted = { flow: filters.get("flow"), overdue: !!filters.get("overdue") };
  const cards = all.filter((card) => matches(card, wanted) && search.finds(card));
  const waiting = cards.filter(isWaiting);
  const several = !!filters.get("several");
  const leftOut = waiting.filter((card) => !isPlainChoice(card)).length;
  return (
    <>
      <CardFilters cards={all}>
        <FilterChip name="overdue">Overdue</FilterChip>
        <FilterChip name="several">Answer several</FilterChip>
      </CardFilters>
      <VisuallyHidden role="status">{plural(waiting.length, "question")} to answer</VisuallyHidden>
      {leftBehind.map(({ id, card }) => (card ? <Receipt key={id} card={card} /> : <NotSent key={id} id={id} />))}
      {several && !cards.every(isPlainChoice) && (
        // The line keeps its room when the last such card closes.
        <Note style={{ visibility: leftOut ? undefined : "hidden" }}>
          Left out here: {plural(leftOut, "card")} with something to fill in.
        </Note>
      )}
      {several ? <AnswerSeveral cards={cards.filter(isPlainChoice)} /> : <OneByOne cards={cards} />}
      {search.pending && <Pending query={search.pending} />}
      {!waiting.length && !search.pending && (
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
