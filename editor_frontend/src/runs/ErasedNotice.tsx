import { Alert } from "@mantine/core";
import { Eraser } from "lucide-react";
import { useWorkspaceTime } from "../ui/useWorkspaceTime";

export function ErasedNotice({ at }: { at: string }) {
  const time = useWorkspaceTime();
  return (
    <Alert color="gray" role="status" icon={<Eraser size={18} />}>
      This run's data was erased on {time(at)}. Who did what and when is still on record.
    </Alert>
  );
}
