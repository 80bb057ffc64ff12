import { Alert, Anchor } from "@mantine/core";
import { DatabaseBackup } from "lucide-react";
import { Link } from "wouter";
import { usePaged } from "../api/paging";
import { useMay } from "../api/people";

export function RestoredNotice({ title = "This run was restored from a backup" }: { title?: string }) {
  return (
    <Alert color="orange" icon={<DatabaseBackup size={18} />} title={title}>
      What happened after the backup is not known here. So nothing is paid, sent or changed until a person has checked
      that it was not done already.{" "}
      {useMay().admin && (
        <Anchor component={Link} href="/runs/restored/" inherit underline="always">
          Review the restored runs
        </Anchor>
      )}
    </Alert>
  );
}

export function AnyRestoredNotice() {
  const some = usePaged(["restored-runs"], "restored-runs/?limit=1").data;
  return !!some?.length && <RestoredNotice title="Some runs were restored from a backup" />;
}
