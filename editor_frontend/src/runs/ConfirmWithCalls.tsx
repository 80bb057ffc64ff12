import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { RunSummary } from "../api/schema";
import { ActionDialog, type ActionProps } from "../ui/FormDialog";
import { Failure } from "../ui/States";
import { CallOutcomes } from "./CallOutcomes";
import { callsQuery, mayHaveHappened } from "./calls";

type Props = ActionProps & { run: Pick<RunSummary, "id" | "seq"> };

/** Asks before a run is stopped or repeated. It can be confirmed once it has listed what the run has sent. */
export function ConfirmWithCalls({ run, action, children, ...dialog }: Props) {
  const { data, error } = useQuery(callsQuery(run.id, run.seq));
  const sent = data?.results.filter(mayHaveHappened) ?? [];
  const isSending = sent.some(({ outcome }) => outcome === "sending");
  return (
    <ActionDialog {...dialog} action={isSending ? "Cancel the rest anyway" : action} danger ready={!!data || !!error}>
      <CallOutcomes calls={sent} gap={data?.gap} />
      <Failure error={error} />
      <Text size="sm">{children}</Text>
    </ActionDialog>
  );
}
