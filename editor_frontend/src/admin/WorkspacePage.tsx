import { useMe } from "../api/people";
import { Page } from "../ui/Page";
import { OtherWorkspaces } from "./workspace/OtherWorkspaces";
import { Preferences } from "./workspace/Preferences";
import { SignOn } from "./workspace/SignOn";

export default function WorkspacePage() {
  const { isMain } = useMe().workspace;
  return (
    <Page title="Workspace" about="What holds for everyone here. Each change goes into the audit log." width={760}>
      <Preferences />
      {isMain && <SignOn />}
      {isMain && <OtherWorkspaces />}
    </Page>
  );
}
