import { Alert } from "@mantine/core";
import { DatabaseBackup } from "lucide-react";
import { usePaged } from "../api/paging";
import { useMay } from "../api/people";
import { InlineLink } from "../ui/text";

export function RestoredNotice({ title = "This run was restored from a backup" }: { title?: string }) {
  return (
    <Alert color="orange" icon={<DatabaseBackup size={18} />} title={title}>
      What happened after the backup is not known here. So nothing is paid, sent or changed until a person has checked
      that it was not done already.{" "}
      {useMay().admin && (
        <InlineLink href="/runs/restored/" underline="always">
          Review the restored runs
        </InlineLink>
      )}
    </Alert>
  );
}

export function AnyRestoredNotice() {
  const some = usePaged(["restored-runs"], "restored-runs/?limit=1").data;
  return !!some?.length && <RestoredNotice title="Some runs were restored from a backup" />;
}
