import { ActionIcon, Box, Button, Group, Slider } from "@mantine/core";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { Caption } from "../ui/text";
import classes from "./Inspector.module.css";

interface Props {
  position: number;
  count: number;
  caption?: string | null;
  onMove: (position: number) => void;
}

export function Replay({ position, count, caption, onMove }: Props) {
  const isRewound = position < count;
  return (
    <Box px="md" py="xs" className={classes.replay}>
      <Group gap="xs" wrap="nowrap">
        <ActionIcon
          variant="default"
          aria-label="One event back"
          disabled={position <= 1}
          onClick={() => onMove(position - 1)}
        >
          <ChevronLeft size={16} />
        </ActionIcon>
        <Slider
          flex={1}
          size="sm"
          thumbSize={16}
          min={1}
          max={Math.max(count, 2)}
          value={position}
          onChange={onMove}
          label={null}
          thumbLabel="Replay the run"
        />
        <ActionIcon
          variant="default"
          aria-label="One event on"
          disabled={!isRewound}
          onClick={() => onMove(position + 1)}
        >
          <ChevronRight size={16} />
        </ActionIcon>
        <Button size="compact-sm" variant="light" disabled={!isRewound} onClick={() => onMove(count)}>
          Latest
        </Button>
      </Group>
      <Caption mt={4} truncate>
        {isRewound ? `Event ${position} of ${count}: ${caption ?? ""}` : "Drag back to replay the run."}
      </Caption>
    </Box>
  );
}
