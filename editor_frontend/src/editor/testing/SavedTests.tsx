import { ActionIcon, Button, Stack, Title } from "@mantine/core";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import { invalidate } from "../../api/queries";
import type { FlowTest, TestReport, TestVerdict } from "../../api/schema";
import { distinctTitle } from "../../flow/labels";
import type { Flow } from "../../flow/model";
import { findStep } from "../../flow/places";
import { isHidden } from "../../runs/outline";
import { showList } from "../../flow/format";
import { Confirm } from "../../ui/FormDialog";
import { IconButton } from "../../ui/buttons";
import { Pending } from "../../ui/States";
import { Note } from "../../ui/text";
import { savedTestsQuery } from "./tests";
import { tally, Verdict } from "./Verdict";

interface Props {
  flowId: string;
  flow: Flow;
  verdicts: UseQueryResult<TestReport>;
  readOnly: boolean;
  onWalk: (test: FlowTest) => void;
  onUpdate: (test: FlowTest) => void;
}

const MOST_NAMED = 5;

function untestedInWords(flow: Flow, unvisited: string[]): string {
  const steps = unvisited.filter((name) => !isHidden(flow, name)).flatMap((name) => findStep(flow, name) ?? []);
  const names = steps.map((step) => `“${distinctTitle(flow, step)}”`);
  if (!names.length) return "Every step is visited.";
  if (names.length > MOST_NAMED) return `No test visits ${names.length} of the steps.`;
  const listed = [...new Set(names)].map((name) => {
    const count = names.filter((other) => other === name).length;
    return count > 1 ? `${count} steps named ${name}` : name;
  });
  return `No test visits ${showList(listed, "or")}.`;
}

export function SavedTests({ flowId, flow, verdicts, readOnly, onWalk, onUpdate }: Props) {
  const tests = useQuery(savedTestsQuery(flowId)).data;
  const [removing, setRemoving] = useState<TestVerdict>();
  const remove = () => api.delete(`flows/${flowId}/tests/${removing?.id}/`).then(() => invalidate(["tests", flowId]));
  if (!verdicts.data) return <Pending query={verdicts} />;
  const { results, unvisited } = verdicts.data;
  return (
    <Stack gap={4} component="section" aria-label="Saved tests">
      <Title order={3} fz="sm">
        Saved tests
      </Title>
      <Note>
        {results.length
          ? `${tally(results)} ${untestedInWords(flow, unvisited)}`
          : "None yet. Keep a walk, and it is checked whenever the flow is saved."}
      </Note>
      <ul className="plain-list">
        {results.map((verdict) => {
          const stored = tests?.find(({ id }) => id === verdict.id);
          const test = stored && { ...stored, ...verdict.renamed };
          return (
            <Verdict key={verdict.id} verdict={verdict}>
              {!readOnly && !verdict.passed && test && (
                <Button
                  variant="light"
                  size="compact-xs"
                  aria-label={`Update ${verdict.name}`}
                  onClick={() => onUpdate(test)}
                >
                  Update
                </Button>
              )}
              <ActionIcon
                variant="subtle"
                size={24}
                aria-label={`Show ${verdict.name} on the canvas`}
                title="Show on the canvas"
                disabled={!test}
                onClick={() => test && onWalk(test)}
              >
                <Play size={14} />
              </ActionIcon>
              {!readOnly && (
                <IconButton
                  size={24}
                  aria-label={`Remove ${verdict.name}`}
                  title="Remove"
                  onClick={() => setRemoving(verdict)}
                >
                  <Trash2 size={14} />
                </IconButton>
              )}
            </Verdict>
          );
        })}
      </ul>
      {removing && (
        <Confirm
          title="Remove this test?"
          action="Remove"

          call={remove}
          onClose={() => setRemoving(undefined)}
        >
          “{removing.name}” will no longer be checked.
        </Confirm>
      )}
    </Stack>
  );
}
