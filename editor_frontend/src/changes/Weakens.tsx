import { Alert, Checkbox, Stack } from "@mantine/core";
import { ShieldAlert } from "lucide-react";
import { useState } from "react";
import type { Comparison } from "../api/schema";
import { Sentences } from "../ui/Sentences";

/** Which weakenings have been ticked. None counts as ticked until they are known. */
export function useTicks(found: Comparison["weakens"] | undefined) {
  const weakens = found && [...new Set(found.map(({ text }) => text))];
  const [ticked, setTicked] = useState<string[]>([]);
  return { weakens, ticked, setTicked, isDone: !!weakens?.every((sentence) => ticked.includes(sentence)) };
}

/** It is never folded or cut short. Without `mayTick`, it only lists them. */
export function Weakens({ ticks, mayTick = true }: { ticks: ReturnType<typeof useTicks>; mayTick?: boolean }) {
  const { weakens, ticked, setTicked } = ticks;
  if (!weakens?.length) return null;
  return (
    <Alert color="red" icon={<ShieldAlert size={18} />} title="This version asks for less approval">
      {mayTick ? (
        <Checkbox.Group label="Tick each one to confirm that it is meant." value={ticked} onChange={setTicked}>
          <Stack gap="xs" mt="xs">
            {weakens.map((sentence) => (
              <Checkbox key={sentence} value={sentence} label={sentence} color="red" />
            ))}
          </Stack>
        </Checkbox.Group>
      ) : (
        <Sentences sentences={weakens} />
      )}
    </Alert>
  );
}
