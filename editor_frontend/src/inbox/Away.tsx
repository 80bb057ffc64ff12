import { Button, Group, Paper, Select, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Plane } from "lucide-react";
import { useState } from "react";
import { api, withQuery } from "../api/client";
import { useMay, useMe } from "../api/people";
import { invalidate } from "../api/queries";
import type { Schemas } from "../api/schema";
import { LOCALE } from "../flow/format";
import { ActionDialog } from "../ui/FormDialog";
import { useAction } from "../ui/notify";
import { SecondaryButton } from "../ui/buttons";
import { Note } from "../ui/text";
import { nameOf, personOptions } from "../ui/names";

const awayQuery = { queryKey: ["away"], queryFn: () => api.get<Schemas["Absences"]>("away/") };
const refresh = () => invalidate(awayQuery.queryKey);
const DAY = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium" });

/** `forOthers` lets an admin name a stand-in for someone who could not. */
export function AwayButton({ forOthers }: { forOthers?: boolean }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <SecondaryButton px="sm" leftSection={<Plane size={16} />} onClick={() => setOpen(true)}>
        {forOthers ? "Name a stand-in" : "Going away"}
      </SecondaryButton>
      {open && <AwayDialog forOthers={forOthers} onClose={() => setOpen(false)} />}
    </>
  );
}

function AwayDialog({ forOthers, onClose }: { forOthers?: boolean; onClose: () => void }) {
  const me = useMe();
  const reviewers = useQuery(awayQuery).data?.reviewers ?? [];
  const [person, setPerson] = useState(forOthers ? null : me.name);
  const [standIn, setStandIn] = useState<string | null>(null);
  const [day, setDay] = useInputState("");
  const until = new Date(`${day}T00:00`).toJSON() as string | null;
  const save = () => api.post("away/", { person, standIn, until }).then(refresh);
  return (
    <ActionDialog
      title="Name a stand-in"
      action="Save"
      ready={!!(person && standIn && until)}
      call={save}
      onClose={onClose}
    >
      <Note>
        From now on, the stand-in can answer {forOthers ? "this person's" : "your"} cards. The history names both, and
        the two together count once.
      </Note>
      {forOthers && (
        <Select
          label="Who is away"
          searchable
          limit={50}
          data={personOptions(reviewers)}
          value={person}
          onChange={setPerson}
        />
      )}
      <Select
        label="Stand-in"
        searchable
        limit={50}
        data={personOptions(reviewers.filter((name) => name !== person))}
        value={standIn}
        onChange={setStandIn}
      />
      <TextInput type="date" label="Back on" value={day} onChange={setDay} />
    </ActionDialog>
  );
}

export function Absences({ ofEveryone }: { ofEveryone?: boolean }) {
  const me = useMe();
  const may = useMay();
  const absences = useQuery({ ...awayQuery, enabled: may.review }).data?.absences ?? [];
  const end = useAction((person: string) => api.delete(withQuery("away/", { person })), refresh);
  return absences
    .filter(({ person, standIn }) => ofEveryone || [person, standIn].includes(me.name))
    .map(({ person, standIn, until }) => (
      <Paper key={person} withBorder px="md" py="xs">
        <Group justify="space-between" gap="xs">
          <Text size="sm" flex="1 1 200px">
            <Plane size={14} className="inline-icon" />{" "}
            {standIn === me.name ? "You stand" : `${nameOf(standIn)} stands`} in for{" "}
            {person === me.name ? "you" : nameOf(person)} until {DAY.format(Date.parse(until))}.
          </Text>
          {(ofEveryone || person === me.name) && (
            <Button variant="subtle" size="xs" disabled={end.isPending} onClick={() => end.mutate(person)}>
              {person === me.name ? "I am back" : `${nameOf(person)} is back`}
            </Button>
          )}
        </Group>
      </Paper>
    ));
}
