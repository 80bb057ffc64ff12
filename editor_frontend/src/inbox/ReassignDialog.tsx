import { MultiSelect, Select, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { api } from "../api/client";
import { useDirectory, useMay, useMe } from "../api/people";
import { invalidate, useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { showList } from "../flow/format";
import { REVIEWERS_READ } from "./readers";
import { ActionDialog } from "../ui/FormDialog";
import { Failure } from "../ui/States";
import { Note } from "../ui/text";
import { nameOf, personOptions } from "../ui/names";
import { CardName, type NamedCard } from "./CardParts";
import { refreshInbox } from "./useInbox";

export function ReassignDialog({ card, onClose }: { card: NamedCard; onClose: () => void }) {
  const me = useMe();
  const { admin } = useMay();
  const directory = useDirectory().data;
  const candidates = useGet<Schemas["Candidates"]>(
    ["cards", "candidates", card.id],
    `checkpoints/${card.id}/candidates/`,
    { gcTime: 0 },
  );
  const [people, setPeople] = useState<string[]>([]);
  const [groups, setGroups] = useState<string[]>([]);
  const [comment, setComment] = useInputState("");
  const reassign = async () => {
    await api.post(`checkpoints/${card.id}/reassign/`, { people, groups, comment });
    void refreshInbox();
    void invalidate(["open-cards"], ["card"]);
  };
  const names = candidates.data?.people ?? [];
  const picker = { searchable: true, limit: 50, nothingFoundMessage: "Nobody who may answer this" };
  return (
    <ActionDialog
      title="Reassign this card"
      action="Reassign"
      ready={people.length + groups.length > 0}
      call={reassign}
      done={`The card has gone to ${showList([...people.map(nameOf), ...groups])}.`}
      onClose={onClose}
    >
      <CardName card={card} />
      <Note>
        {admin
          ? "Those you choose take the place of everyone who is asked now. Answers so far still count."
          : "The person you choose answers in your place, and the card leaves your inbox."}
      </Note>
      <Failure error={candidates.error} retry={candidates.refetch} />
      {admin ? (
        <>
          <MultiSelect label="People" {...picker} data={personOptions(names)} value={people} onChange={setPeople} />
          <MultiSelect label="Groups" searchable data={directory?.groups ?? []} value={groups} onChange={setGroups} />
        </>
      ) : (
        <Select
          label="Give it to"
          {...picker}
          data={personOptions(names.filter((name) => name !== me.name))}
          value={people[0] ?? null}
          onChange={(name) => setPeople(name ? [name] : [])}
        />
      )}
      <Textarea
        label="Why, if you like"
        description={REVIEWERS_READ}
        minRows={2}
        value={comment}
        onChange={setComment}
      />
    </ActionDialog>
  );
}
