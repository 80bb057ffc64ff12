import { Select, Text } from "@mantine/core";
import { useState } from "react";
import { api } from "../../api/client";
import { useGetAll } from "../../api/queries";
import type { Person } from "../../api/schema";
import { ActionDialog } from "../../ui/FormDialog";
import { Failure } from "../../ui/States";
import { InlineLink } from "../../ui/text";
import { nameOf, namesOf, personOptions } from "../../ui/names";
import { refreshPeople } from "./refresh";

const MOST_NAMES = 5;
const NOBODY = "/"; // no name has a slash

export function RemoveDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const people = useGetAll<Person>(["people", "all"], "people/?limit=1000", { gcTime: 0 });
  const others = people.data?.filter((person) => person.active && person.name !== name) ?? [];
  const reports = others.filter((person) => person.manager === name).map((person) => person.name);
  const [successor, setSuccessor] = useState<string | null>(null);
  const remove = async () => {
    const reportsTo = successor && successor !== NOBODY ? successor : undefined;
    await api.patch(`people/${encodeURIComponent(name)}/`, { active: false, reportsTo });
    await refreshPeople();
  };
  const chosen = others.find((person) => person.name === successor);
  const canAnswer = chosen?.roles.some((role) => role === "reviewer" || role === "admin");
  const managed = reports.length > MOST_NAMES ? `${reports.length} people` : namesOf(reports);
  return (
    <ActionDialog
      title={`Remove ${nameOf(name)}?`}
      action="Remove"
      danger
      ready={people.isSuccess && (!reports.length || successor !== null)}
      call={remove}
      done={`${nameOf(name)} is removed.`}
      onClose={onClose}
    >
      <Text size="sm">
        Their logins and tokens end at once, and the triggers that they set up stop. What they did stays on record.
        Questions that only they could answer are flagged among{" "}
        <InlineLink href="/inbox/all/" underline="always">
          all open questions
        </InlineLink>
        , for you to reassign.
      </Text>
      <Failure error={people.error} retry={people.refetch} />
      {reports.length > 0 && (
        <Select
          label="Who takes their reports?"
          description={`${nameOf(name)} manages ${managed}. Questions for their manager go to the person you choose, open ones too.`}
          searchable
          limit={50}
          data={[{ value: NOBODY, label: "Nobody for now" }, ...personOptions(others.map((person) => person.name))]}
          value={successor}
          onChange={setSuccessor}
        />
      )}
      {successor !== null && !canAnswer && (
        <Text size="sm" c="orange" role="status">
          {chosen && `${nameOf(chosen.name)} does not have the role Reviewer. `}
          New requests that need the manager&apos;s answer will fail until one can be asked.
        </Text>
      )}
    </ActionDialog>
  );
}
