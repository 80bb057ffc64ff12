import { Paper, SegmentedControl, Stack, Text, VisuallyHidden } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { CheckCheck, History } from "lucide-react";
import { useEffect, useRef } from "react";
import { usePaged } from "../api/paging";
import type { Card } from "../api/schema";
import { useFilters } from "../ui/filters";
import { plural } from "../ui/format";
import { Page } from "../ui/Page";
import { PagedList } from "../ui/PagedList";
import { Empty, Pending } from "../ui/States";
import { useFirst } from "../ui/useFirst";
import { isWaiting } from "./cards";
import { OpenCard, Reads } from "./OpenCard";
import { Receipt } from "./Receipt";
import { forgetClosed, refreshInbox, useInbox } from "./useInbox";

const SETTLE_MS = 600;
const VIEWS = [
  { value: "", label: "To answer" },
  { value: "answered", label: "Answered" },
];

export default function InboxPage() {
  const filters = useFilters();
  const view = filters.get("show");
  return (
    <Page
      title="Inbox"
      about="Questions that are waiting for you."
      width={760}
      actions={
        <SegmentedControl aria-label="Show" data={VIEWS} value={view} onChange={(next) => filters.set("show", next)} />
      }
    >
      {view ? <Answered /> : <ToAnswer />}
    </Page>
  );
}

function ToAnswer() {
  const { cards, loaded, error } = useInbox();
  const waiting = cards.filter(isWaiting);
  const [first, more] = useFirst(waiting, 20);
  const shown = new Set(first);
  // When a card closes the next one moves under the pointer, and a second click must not answer it unread.
  const closed = cards.length - waiting.length;
  const [settled] = useDebouncedValue(closed, SETTLE_MS);
  const list = useRef<HTMLDivElement>(null);

  useEffect(() => forgetClosed, []);
  useEffect(() => {
    if (document.activeElement?.matches("body, main"))
      list.current?.querySelector("article")?.focus({ preventScroll: true });
  }, [loaded, waiting.length]);

  if (!loaded) return <Pending query={{ error, refetch: refreshInbox }} />;
  return (
    <Stack ref={list}>
      <VisuallyHidden role="status">{plural(waiting.length, "question")} to answer</VisuallyHidden>
      {cards.map((card) =>
        isWaiting(card) ? (
          shown.has(card) && <OpenCard key={card.id} card={card} frozen={settled !== closed} />
        ) : (
          <Receipt key={card.id} card={card} />
        ),
      )}
      {more}
      {!waiting.length && (
        <Paper withBorder>
          <Empty icon={<CheckCheck />} title="Nothing is waiting for you">
            When a flow needs your answer, its card appears here by itself.
          </Empty>
        </Paper>
      )}
    </Stack>
  );
}

function Answered() {
  const query = usePaged<Card>(["cards"], "checkpoints/?status=answered");
  const empty = (
    <Empty icon={<History />} title="No answers yet">
      Cards that you or a colleague have answered are kept here.
    </Empty>
  );
  return (
    <PagedList query={query} empty={empty}>
      {(cards) =>
        cards.map((card) => (
          <Receipt key={card.id} card={card}>
            <Text size="sm" mt={6} className="typed-text">
              {card.question}
            </Text>
            <Reads card={card} />
            {card.answers.map(
              ({ by, comment }) =>
                comment && (
                  <Text key={by} size="sm" c="dimmed" className="typed-text">
                    {by}: “{comment}”
                  </Text>
                ),
            )}
          </Receipt>
        ))
      }
    </PagedList>
  );
}
