import { Button } from "@mantine/core";
import { Mail, UserPlus } from "lucide-react";
import { useState } from "react";
import type { Person } from "../api/schema";
import { FilterTabs } from "../ui/FilterInputs";
import { useFilters } from "../ui/filters";
import { Page } from "../ui/Page";
import { SecondaryButton } from "../ui/buttons";
import { Groups } from "./people/Groups";
import { Invitations } from "./people/Invitations";
import { PeopleTable } from "./people/PeopleTable";
import { PersonDialog } from "./people/PersonDialog";
import { TokenTable } from "./TokenTable";

const LISTS = { "": "Accounts", invitations: "Invitations", groups: "Groups", tokens: "Tokens" };

export default function PeoplePage() {
  const shown = useFilters().get("show");
  const [dialog, setDialog] = useState<{ person?: Person; inviting?: boolean }>();
  return (
    <Page
      title="People"
      about="Who can log in, and what each of them may do."
      actions={
        <>
          <SecondaryButton leftSection={<UserPlus size={16} />} onClick={() => setDialog({})}>
            Add a person
          </SecondaryButton>
          <Button leftSection={<Mail size={16} />} onClick={() => setDialog({ inviting: true })}>
            Invite a person
          </Button>
        </>
      }
    >
      <FilterTabs name="show" tabs={LISTS} alone />
      {(!shown || !Object.hasOwn(LISTS, shown)) && <PeopleTable onChange={(person) => setDialog({ person })} />}
      {shown === "invitations" && <Invitations />}
      {shown === "groups" && <Groups />}
      {shown === "tokens" && <TokenTable everyone />}
      {dialog && <PersonDialog {...dialog} onClose={() => setDialog(undefined)} />}
    </Page>
  );
}
