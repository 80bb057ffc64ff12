import { Button, Group } from "@mantine/core";
import { History } from "lucide-react";
import { Link } from "wouter";
import { withQuery } from "../api/client";
import { usePaged } from "../api/paging";
import { useMay } from "../api/people";
import type { Card } from "../api/schema";
import { FilterChip, FilterTabs } from "../ui/FilterInputs";
import { useFilters } from "../ui/filters";
import { Page } from "../ui/Page";
import { PagedList } from "../ui/PagedList";
import { Empty } from "../ui/States";
import { Absences, AwayButton } from "./Away";
import { CardFilters } from "./CardFilters";
import { PastCard } from "./Receipt";
import { ToAnswer } from "./ToAnswer";

export default function InboxPage() {
  const may = useMay();
  const filters = useFilters();
  const view = filters.get("show");
  return (
    <Page
      title="Inbox"
      about={view ? "Closed questions, newest first." : "Questions for you, the soonest due first."}
      width={760}
    >
      <Group justify="space-between" gap="xs">
        <FilterTabs name="show" tabs={{ "": "To answer", answered: "Answered" }} />
        <Group gap="xs">
          {may.review && <AwayButton />}
          {may.admin && (
            <Button variant="default" component={Link} href="/inbox/all/">
              All open cards
            </Button>
          )}
        </Group>
      </Group>
      <Absences />
      {view ? <Answered /> : <ToAnswer />}
    </Page>
  );
}

function Answered() {
  const filters = useFilters();
  const wanted = { q: filters.get("q"), flow: filters.get("flow"), mine: filters.get("mine") };
  const path = withQuery("checkpoints/?order=closed&limit=30", { ...wanted, status: wanted.mine ? null : "closed" });
  const query = usePaged<Card>(["cards"], path);
  const empty = (
    <Empty icon={<History />} title={Object.values(wanted).some(Boolean) ? "No card matches" : "No answers yet"}>
      Cards that you or a colleague have answered are kept here, and those whose time ran out.
    </Empty>
  );
  return (
    <>
      <CardFilters cards={query.data}>
        <FilterChip name="mine">Answered by me</FilterChip>
      </CardFilters>
      <PagedList query={query} empty={empty}>
        {(cards) => cards.map((card) => <PastCard key={card.id} card={card} />)}
      </PagedList>
    </>
  );
}
