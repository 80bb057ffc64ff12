import { Alert, Box, Checkbox, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { CircleAlert, Flag } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import { invalidate } from "../../api/queries";
import type { FlowTest, WalkReport } from "../../api/schema";
import { same } from "../../flow/tree";
import { humanize } from "../../flow/format";
import { CallButton } from "../../ui/buttons";
import { Failure } from "../../ui/States";
import { TypedText } from "../../ui/text";
import { ValueView } from "../../ui/ValueView";
import { withStandIns } from "./facts";
import { expectationOf, type Walk } from "./walk";

interface Props {
  flowId: string;
  walk: Walk;
  report: WalkReport;
  /** The saved test that this walk is to replace. */
  outdated: FlowTest | undefined;
  /** The report is still that of an earlier walk. */
  busy: boolean;
  readOnly: boolean;
  onKept: () => void;
}

function endingInWords(hasFailed: boolean, outcome: unknown, status: unknown): string {
  if (status === "cancelled") return "It is sent back";
  if (hasFailed) return "It fails";
  return outcome && typeof outcome === "string" ? `It ends as “${humanize(outcome)}”` : "It runs to its end";
}

/** False if the name is just the suggested one for its old ending, which would now be wrong. */
const hasOwnName = ({ name, expect }: FlowTest) =>
  name !== endingInWords(Boolean(expect.errorKind), expect.outcome, expect.status);

/** How the walk ended, and the offer to keep it. */
export function WalkEnd({ flowId, walk, report, outdated, busy, readOnly, onKept }: Props) {
  const { status, outcome, error, message, output } =
    report.events.findLast((event) => event.type === "run-ended") ?? {};
  const title = endingInWords(Boolean(error), outcome, status);
  const [typedName, setName] = useState<string>();
  const name = typedName ?? (outdated && hasOwnName(outdated) ? outdated.name : title.slice(0, 200));
  const [withEffects, setWithEffects] = useInputState(true);
  const keep = useMutation({
    mutationFn: () => {
      const expect = expectationOf(report.result, withEffects, outdated?.expect);
      const test = { name, input: walk.input, outcomes: walk.outcomes, expect };
      const path = `flows/${flowId}/tests/`;
      return outdated ? api.patch(`${path}${outdated.id}/`, test) : api.post(path, test);
    },
    onSuccess: async () => {
      await invalidate(["tests", flowId]);
      onKept();
    },
  });
  return (
    <Stack gap="sm">
      <Alert
        role="status"
        color={error ? "red" : "indigo"}
        title={title}
        icon={error ? <CircleAlert size={18} /> : <Flag size={18} />}
      >
        <TypedText>{error?.message ?? message}</TypedText>
      </Alert>
      {output != null && !same(output, {}) && (
        <Box fz="sm">
          <ValueView value={withStandIns(output)} />
        </Box>
      )}
      {!readOnly && (
        <>
          <TextInput
            label="Name of the test"
            maxLength={200}
            value={name}
            onChange={(event) => setName(event.currentTarget.value)}
          />
          <Checkbox
            size="xs"
            label="It must also ask the same people, and show and send the same"
            checked={withEffects}
            onChange={setWithEffects}
          />
          <Failure error={keep.error} />
          <CallButton disabled={busy || !name.trim()} mutation={keep}>
            {outdated ? "Expect this from now on" : "Keep as a test"}
          </CallButton>
        </>
      )}
    </Stack>
  );
}
