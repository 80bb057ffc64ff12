import { Alert, Badge, Table } from "@mantine/core";
import { CheckCheck, UserRoundX } from "lucide-react";
import { useState } from "react";
import { withQuery } from "../api/client";
import { usePaged } from "../api/paging";
import type { Schemas } from "../api/schema";
import { BackLink } from "../ui/BackLink";
import { isolated } from "../ui/direction";
import { FilterChip } from "../ui/FilterInputs";
import { useFilters } from "../ui/filters";
import { plural } from "../flow/format";
import { Page } from "../ui/Page";
import { PagedTable, TimeCell } from "../ui/PagedList";
import { SmallButton } from "../ui/buttons";
import { Empty } from "../ui/States";
import { Caption, PageLink } from "../ui/text";
import { Time } from "../ui/Time";
import { Absences, AwayButton } from "./Away";
import { CardFilters } from "./CardFilters";
import { audienceInWords, subjectOf } from "./cards";
import { ReassignDialog } from "./ReassignDialog";
import { useStranded } from "./useStranded";

const REFRESH_MS = 15_000;

type OpenCard = Schemas["OpenCard"];

export default function AllCardsPage() {
  const filters = useFilters();
  const stranded = useStranded(REFRESH_MS);
  const [reassigning, setReassigning] = useState<OpenCard>();
  const wanted = Object.fromEntries(["q", "flow", "stranded"].map((key) => [key, filters.get(key)]));
  const query = usePaged<OpenCard>(["open-cards"], withQuery("open-cards/", wanted), REFRESH_MS);
  const empty = <Empty icon={<CheckCheck />} title={filters.any ? "No card matches" : "No card is open"} />;
  return (
    <Page
      title="All open cards"
      about="Whom each question is waiting for. You can reassign any of them."
      above={<BackLink to="/inbox/">Inbox</BackLink>}
      actions={<AwayButton forOthers />}
    >
      {stranded > 0 && (
        <Alert color="red" icon={<UserRoundX size={18} />}>
          Too few people are left to answer {plural(stranded, "card")}. Someone was removed, lost a role or a group, or
          is away with a stand-in who cannot answer.
        </Alert>
      )}
      <Absences ofEveryone />
      <CardFilters>
        <FilterChip name="stranded">Needs reassigning</FilterChip>
      </CardFilters>
      <PagedTable query={query} empty={empty} columns={["Question", "Waits for", "Asked", "Due", "Actions"]}>
        {(card) => <CardRow key={card.id} card={card} onReassign={() => setReassigning(card)} />}
      </PagedTable>
      {reassigning && <ReassignDialog card={reassigning} onClose={() => setReassigning(undefined)} />}
    </Page>
  );
}

function CardRow({ card, onReassign }: { card: OpenCard; onReassign: () => void }) {
  return (
    <Table.Tr>
      <Table.Td>
        <PageLink href={`/runs/${card.runId}/`} fw={600} lineClamp={2}>
          {isolated(card.question || card.label)}
        </PageLink>
        <Caption>{subjectOf(card)}</Caption>
      </Table.Td>
      <Table.Td data-label="Waits for">
        {card.peopleCount ? audienceInWords(card) : "Nobody"}{" "}
        {card.stranded && (
          <Badge color="red" miw="max-content">
            Needs reassigning
          </Badge>
        )}
      </Table.Td>
      <TimeCell label="Asked" at={card.createdAt} />
      <Table.Td data-label="Due">{card.dueAt && <Time at={card.dueAt} />}</Table.Td>
      <Table.Td ta="right">
        <SmallButton onClick={onReassign}>Reassign</SmallButton>
      </Table.Td>
    </Table.Tr>
  );
}
