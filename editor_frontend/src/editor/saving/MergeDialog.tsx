import { Button, Group, Modal, Paper, Radio, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { isNumber } from "../../api/json";
import { useToolsByName } from "../../tools/queries";
import { stepTitle, templateWords, valueLabel } from "../../flow/labels";
import { type Collision, merge } from "../../flow/merge";
import type { Flow, Spot } from "../../flow/model";
import { wordsFrom } from "../../flow/names";
import { findStep, ownersOf } from "../../flow/places";
import { answerLabel } from "../../flow/questions";
import { readFlow, writeFlow } from "../../flow/reading";
import type { Tools } from "../../flow/schemas";
import { conditionWords } from "../../flow/summaries";
import { isList, isTree } from "../../flow/tree";
import { showDuration } from "../../flow/format";
import { Pending } from "../../ui/States";
import { Changes } from "../../changes/Changes";
import { comparisonQuery } from "../../changes/comparison";
import type { Clash } from "./useSaving";

const SETTING_WORDS: Record<string, string> = {
  label: "name",
  next: "where it leads",
  otherwise: "where it leads otherwise",
  start: "first step",
  cases: "condition",
  input: "details",
  options: "answers",
  assignees: "who is asked",
  assignTo: "name of its result",
  timeoutMs: "time limit",
  forMs: "how long",
  onFailure: "what happens if it fails",
  budget: "limits",
  flowId: "flow to run",
};

function sideWords(flow: Flow, tools: Tools, spot: Spot, value: unknown): string {
  const [key, owners] = [String(spot.keys.at(-1)), ownersOf(flow, spot.step)];
  if (value === undefined) return "removed";
  if (isNumber(value)) return key.endsWith("Ms") ? showDuration(Number(value)) : String(value);
  if (typeof value === "boolean") return answerLabel(value);
  if (isList(value) && value.every((one) => typeof one === "string"))
    return value.map((one) => sideWords(flow, tools, spot, one)).join(", ");
  if (isTree(value) && (value.operator ?? value.all ?? value.any)) return conditionWords(flow, value, owners, tools);
  if (typeof value !== "string") return "changed";
  const target = ["next", "otherwise", "start"].includes(key) && findStep(flow, value);
  if (target) return stepTitle(target);
  return value.startsWith("$") ? valueLabel(flow, value, owners, tools) : templateWords(flow, value, owners, tools);
}

interface Props {
  base: Flow;
  clash: Clash;
  onMerge: (merged: Flow, theirs: Flow) => void;
  onClose: () => void;
}

export function MergeDialog({ base, clash, onMerge, onClose }: Props) {
  const { author, version, definition, note } = clash.theirs;
  const [mine, theirs] = [clash.request.flow, readFlow(definition)];
  const [takeTheirs, setTakeTheirs] = useState<string[]>([]);
  const tools = useToolsByName();
  const changes = useQuery(comparisonQuery(writeFlow(base), definition));
  const { flow, collisions } = merge(base, mine, theirs, takeTheirs);
  const heading = ({ spot }: Collision) => {
    const step = findStep(mine, spot.step) ?? findStep(theirs, spot.step);
    const key = spot.keys.at(-1) === "next" ? "next" : spot.keys[0];
    const setting = key === undefined ? "" : `: ${SETTING_WORDS[key] ?? wordsFrom(String(key)).toLowerCase()}`;
    return (step ? stepTitle(step) : "The flow") + setting;
  };
  return (
    <Modal opened onClose={onClose} size="lg" title={`${author} saved version ${version} while you were editing`}>
      <Stack>
        {note && <Text size="sm">“{note}”</Text>}
        {changes.data ? <Changes comparison={changes.data} /> : <Pending query={changes} />}
        <Text size="sm" c="dimmed">
          {collisions.length
            ? "You both changed these. Choose which to keep; everything else of both is kept."
            : "Your changes do not collide, so both are kept."}
        </Text>
        {collisions.map((collision) => (
          <Paper key={collision.id} withBorder p="sm">
            <Radio.Group
              label={heading(collision)}
              value={takeTheirs.includes(collision.id) ? "theirs" : "mine"}
              onChange={(side) =>
                setTakeTheirs([
                  ...takeTheirs.filter((id) => id !== collision.id),
                  ...(side === "theirs" ? [collision.id] : []),
                ])
              }
            >
              <Radio mt="xs" value="mine" label={`Yours: ${sideWords(mine, tools, collision.spot, collision.mine)}`} />
              <Radio
                mt="xs"
                value="theirs"
                label={`${author}’s: ${sideWords(theirs, tools, collision.spot, collision.theirs)}`}
              />
            </Radio.Group>
          </Paper>
        ))}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            Not now
          </Button>
          <Button data-autofocus onClick={() => onMerge(flow, theirs)}>
            Combine and save
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
