import { useState } from "react";
import { useMe } from "../api/people";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { showList } from "../flow/format";
import { Page, Section } from "../ui/Page";
import { SmallButton } from "../ui/buttons";
import { Pending } from "../ui/States";
import { Facts } from "../ui/ValueView";
import { OwnTokens } from "./account/OwnTokens";
import { PasswordDialog } from "./account/PasswordDialog";
import { TwoStep } from "./account/TwoStep";
import { ROLES, rolesToShow } from "./roles";

export default function AccountPage() {
  const me = useMe();
  const security = useGet<Schemas["OwnSecurity"]>(["security"], "me/security/");
  const [changing, setChanging] = useState(false);
  return (
    <Page title="Your account" width={760}>
      <Section
        title="About you"
        aside={
          security.data?.hasPassword && <SmallButton onClick={() => setChanging(true)}>Change password</SmallButton>
        }
      >
        <Facts
          facts={[
            ["Full name", me.fullName ?? "None. An admin can set it."],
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
