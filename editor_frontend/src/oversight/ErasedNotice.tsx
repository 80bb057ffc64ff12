import { Alert } from "@mantine/core";
import { Eraser } from "lucide-react";
import { showTime } from "../ui/format";

export function ErasedNotice({ at }: { at: string }) {
  return (
    <Alert color="gray" role="status" icon={<Eraser size={18} />}>
      This run's data was erased on {showTime(at)}. Who did what and when is still on record.
    </Alert>
  );
}
