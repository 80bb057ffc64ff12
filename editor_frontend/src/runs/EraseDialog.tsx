import { Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { api } from "../api/client";
import { useGet } from "../api/queries";
import type { Run, Schemas } from "../api/schema";
import { ActionDialog } from "../ui/FormDialog";
import { plural } from "../flow/format";
import { Sentences } from "../ui/Sentences";
import { Failure } from "../ui/States";
import { Subheading } from "../ui/text";

export function EraseDialog({ run, onClose }: { run: Run; onClose: () => void }) {
  const [reason, setReason] = useInputState("");
  const plan = useGet<Schemas["ErasurePlan"]>(["erasure", run.id], `runs/${run.id}/erase/`, { gcTime: 0 });
  const { otherRuns = [], tests = [], remains = [] } = plan.data ?? {};
  const attempts = otherRuns.length ? [`${plural(otherRuns.length, "other attempt")} of this run`] : [];
  return (
    <ActionDialog
      title="Erase this run's data?"
      action="Erase for good"
      danger
      ready={!!reason.trim() && plan.isSuccess}
      call={() => api.post(`runs/${run.id}/erase/`, { reason })}
      done="The run's data has been erased."
      onClose={onClose}
    >
      <Text size="sm">
        Its title, input, results, questions, answers, comments and conversations are erased, with the files that
        nothing else uses. Who did what and when, its outcome and its cost stay. This cannot be undone.
      </Text>
      <Copies title="Erased with it" lines={[...attempts, ...tests.map((name) => `The test “${name}”`)]} />
      <Copies title="What will remain" lines={remains} />
      <Failure error={plan.error} retry={plan.refetch} />
      <TextInput
        label="Reason"
        description="It stays in the audit log, so leave personal details out."
        data-autofocus
        maxLength={150}
        value={reason}
        onChange={setReason}
      />
    </ActionDialog>
  );
}

function Copies({ title, lines }: { title: string; lines: string[] }) {
  if (!lines.length) return null;
  return (
    <div>
      <Subheading>{title}</Subheading>
      <Sentences sentences={lines} spacing={0} pr="md" style={{ overflowWrap: "anywhere" }} />
    </div>
  );
}
