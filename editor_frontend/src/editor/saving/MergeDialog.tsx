import { Alert, Button, Checkbox, Group, Paper, Radio, Text } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { isNumber } from "../../api/json";
import { useToolsByName } from "../../tools/queries";
import { stepTitle, templateWords, valueLabel } from "../../flow/labels";
import { type Choices, type Collision, merge } from "../../flow/merge/merge";
import { type Flow, type Key, type Spot, inside } from "../../flow/model";
import { wordsFrom } from "../../flow/names";
import { findStep, ownersOf } from "../../flow/places";
import { answerLabel } from "../../flow/questions";
import { readFlow, writeFlow } from "../../flow/reading";
import type { Tools } from "../../flow/schemas";
import { conditionWords } from "../../flow/summaries";
import { isList, isTree } from "../../flow/tree";
import { showCost, showDuration, showList } from "../../flow/format";
import { Dialog } from "../../ui/FormDialog";
import { SecondaryButton } from "../../ui/buttons";
import { Pending } from "../../ui/States";
import { Changes } from "../../changes/Changes";
import { comparisonQuery } from "../../changes/comparison";
import { Note } from "../../ui/text";
import { nameOf } from "../../ui/names";
import type { SaveConflict } from "./useSaving";

const SETTING_WORDS: Record<string, string> = {
  label: "name",
  next: "where it leads",
  otherwise: "where it leads otherwise",
  start: "first step",
  cases: "condition",
  input: "details",
  options: "answers",
  form: "answers",
  tool: "what it does",
  assignees: "who is asked",
  assignTo: "name of its result",
  timeoutMs: "time limit",
  forMs: "how long",
  onFailure: "what happens if it fails",
  budget: "limits",
  maxSteps: "most steps in one run",
  maxCostMinorUnits: "most that one run may cost",
  maxWallClockMs: "longest that one run may take",
  flowId: "flow to run",
};

const settingWords = (key: Key) => SETTING_WORDS[key] ?? wordsFrom(String(key)).toLowerCase();

function sideWords(flow: Flow, tools: Tools, spot: Spot, value: unknown): string {
  const [key, owners] = [String(spot.keys.at(-1)), ownersOf(flow, spot.step)];
  if (value === undefined) return "removed";
  if (isNumber(value) && key === "maxCostMinorUnits") return showCost(value);
  if (isNumber(value)) return key.endsWith("Ms") ? showDuration(Number(value)) : String(value);
  if (typeof value === "boolean") return answerLabel(value);
  const partWords = (part: unknown, name: Key) => sideWords(flow, tools, inside(spot, name), part);
  if (isList(value)) return value.map(partWords).join(value.some(isTree) ? "; " : ", ");
  if (isTree(value) && (value.operator ?? value.all ?? value.any)) {
    const then = value.next === undefined ? "" : `, then ${partWords(value.next, "next")}`;
    return conditionWords(flow, value, owners, tools) + then;
  }
  if (isTree(value) && spot.keys.length === 0) return "kept, with the changes";
  if (isTree(value)) {
    const parts = Object.entries(value).filter(([, part]) => part !== undefined);
    return parts.map(([name, part]) => `${settingWords(name)}: ${partWords(part, name)}`).join(", ") || "removed";
  }
  if (typeof value !== "string") return "nothing";
  if (key === "tool") return tools.get(value)?.title ?? value;
  const target = ["next", "otherwise", "start"].includes(key) && findStep(flow, value);
  if (target) return stepTitle(target);
  return value.startsWith("$") ? valueLabel(flow, value, owners, tools) : templateWords(flow, value, owners, tools);
}

interface Props {
  base: Flow;
  conflict: SaveConflict;
  onMerge: (merged: Flow, theirs: Flow) => void;
  onClose: () => void;
}

export function MergeDialog({ base, conflict, onMerge, onClose }: Props) {
  const { author, version, definition, note } = conflict.theirs;
  const [mine, theirs] = [conflict.request.flow, readFlow(definition)];
  const [choices, setChoices] = useState<Choices>({});
  const [acceptsCutOut, setAcceptsCutOut] = useInputState(false);
  const tools = useToolsByName();
  const changes = useQuery(comparisonQuery(writeFlow(base), definition));
  const { flow, collisions, cutOut } = merge(base, mine, theirs, choices);
  const heading = ({ spot }: Collision) => {
    const step = findStep(mine, spot.step) ?? findStep(theirs, spot.step);
    const key = spot.keys.at(-1) === "next" || spot.keys[0] === "budget" ? spot.keys.at(-1) : spot.keys[0];
    const setting = key === undefined ? "" : `: ${settingWords(key)}`;
    return (step ? stepTitle(step) : "The flow") + setting;
  };
  return (
    <Dialog onClose={onClose} size="lg" title={`${nameOf(author)} saved version ${version} while you were editing`}>
      {note && <Text size="sm">“{note}”</Text>}
      {changes.data ? <Changes comparison={changes.data} /> : <Pending query={changes} />}
      <Note>
        {collisions.length
          ? "You both changed these. Choose which to keep; everything else of both is kept."
          : "Your changes do not collide, so both are kept."}
      </Note>
      {collisions.map((collision) => (
        <Paper key={collision.id} withBorder p="sm">
          <Radio.Group
            label={heading(collision)}
            value={collision.kept}
            onChange={(side) => {
              // The other choices are fixed as shown, or a default could change out of sight.
              setChoices({
                ...Object.fromEntries(collisions.map(({ id, kept }) => [id, kept])),
                [collision.id]: side,
              });
              setAcceptsCutOut(false);
            }}
          >
            <Radio mt="xs" value="mine" label={`Yours: ${sideWords(mine, tools, collision.spot, collision.mine)}`} />
            <Radio
              mt="xs"
              value="theirs"
              label={`${nameOf(author)}’s: ${sideWords(theirs, tools, collision.spot, collision.theirs)}`}
            />
          </Radio.Group>
        </Paper>
      ))}
      {cutOut.length > 0 && (
        <Alert color="yellow">
          Combined like this, no run would reach {showList(cutOut.map((step) => `“${stepTitle(step)}”`))}.
          <Checkbox mt="xs" label="Combine them anyway" checked={acceptsCutOut} onChange={setAcceptsCutOut} />
        </Alert>
      )}
      <Group justify="flex-end" gap="xs">
        <SecondaryButton onClick={onClose}>Not now</SecondaryButton>
        <Button data-autofocus disabled={cutOut.length > 0 && !acceptsCutOut} onClick={() => onMerge(flow, theirs)}>
          Combine and save
        </Button>
      </Group>
    </Dialog>
  );
}
