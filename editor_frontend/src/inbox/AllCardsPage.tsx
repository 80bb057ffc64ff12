import { Alert, Badge, Table } from "@mantine/core";
import { CheckCheck, UserRoundX } from "lucide-react";
import { useState } from "react";
import { api, withQuery } from "../api/client";
import { usePaged } from "../api/paging";
import { invalidate } from "../api/queries";
import type { Schemas } from "../api/schema";
import { BackLink } from "../ui/BackLink";
import { isolated } from "../ui/direction";
import { FilterChip } from "../ui/FilterInputs";
import { useFilters } from "../ui/filters";
import { plural, showList } from "../flow/format";
import { ActionDialog } from "../ui/FormDialog";
import { Page } from "../ui/Page";
import { ActionsCell, PagedTable, TimeCell } from "../ui/PagedList";
import { SmallButton } from "../ui/buttons";
import { Empty } from "../ui/States";
import { Caption, Note, PageLink } from "../ui/text";
import { Time } from "../ui/Time";
import { Absences, AwayButton } from "./Away";
import { CardFilters } from "./CardFilters";
import { CardName } from "./CardParts";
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
          is away with a stand-in who cannot answer, or a guest&apos;s link no longer works.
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
  const [sending, setSending] = useState(false);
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
        {card.linkLapsed && <Caption>The guest&apos;s link has expired, or its mail could not be delivered.</Caption>}
        {card.stranded && (
          <Badge color="red" miw="max-content">
            Needs reassigning
          </Badge>
        )}
      </Table.Td>
      <TimeCell label="Asked" at={card.createdAt} />
      <Table.Td data-label="Due">{card.dueAt && <Time at={card.dueAt} />}</Table.Td>
      <ActionsCell>
        {card.guests.length > 0 && <SmallButton onClick={() => setSending(true)}>Send a new link</SmallButton>}
        <SmallButton onClick={onReassign}>Reassign</SmallButton>
        {sending && (
          <ActionDialog
            title="Send a new link?"
            action="Send"
            call={() => api.post(`checkpoints/${card.id}/guest-link/`).then(() => invalidate(["open-cards"]))}
            done="A new link is on its way."
            onClose={() => setSending(false)}
          >
            <CardName card={card} />
            <Note>It is mailed to {showList(card.guests)}. Earlier links stop working.</Note>
          </ActionDialog>
        )}
      </ActionsCell>
    </Table.Tr>
  );
}
