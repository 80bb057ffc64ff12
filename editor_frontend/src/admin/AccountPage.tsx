import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { useMe } from "../api/people";
import type { Schemas } from "../api/schema";
import { showList } from "../flow/format";
import { Page, Section } from "../ui/Page";
import { Pending } from "../ui/States";
import { Facts } from "../ui/ValueView";
import { OwnTokens } from "./account/OwnTokens";
import { PasswordDialog } from "./account/PasswordDialog";
import { TwoStep } from "./account/TwoStep";
import { ROLES, rolesToShow } from "./roles";

export default function AccountPage() {
  const me = useMe();
  const security = useQuery({ queryKey: ["security"], queryFn: () => api.get<Schemas["OwnSecurity"]>("me/security/") });
  const [changing, setChanging] = useState(false);
  return (
    <Page title="Your account" width={760}>
      <Section
        title="About you"
        aside={
          security.data?.hasPassword && (
            <Button variant="default" size="xs" onClick={() => setChanging(true)}>
              Change password
            </Button>
          )
        }
      >
        <Facts
          facts={[
            ["User name", me.name],
            ["Email", me.email ?? "None"],
            ["Roles", showList(rolesToShow(me.roles).map((role) => ROLES[role].label))],
            ["Groups", showList(me.groups) || "None"],
            ["Workspace", `${me.workspace.name} (${me.workspace.timezone})`],
          ]}
        />
      </Section>
      {!security.data && <Pending query={security} />}
      {security.data?.hasPassword && <TwoStep security={security.data} onChange={() => void security.refetch()} />}
      <Section title="API tokens">
        <OwnTokens />
      </Section>
      {changing && <PasswordDialog onClose={() => setChanging(false)} />}
    </Page>
  );
}
