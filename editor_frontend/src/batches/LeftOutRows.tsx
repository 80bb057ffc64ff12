import { Alert, Button, Checkbox, Group, Stack, Text } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "../api/schema";
import { plural } from "../flow/format";

export type LeftOutRow = Schemas["LeftOutRow"];

const SHOWN_AT_ONCE = 100;
const MANY = 4; // from this many rows with one reason, a button takes them all in

interface Props {
  rows: LeftOutRow[];
  /** The server no longer lists these, but they stay in view so that a tick can be taken back. */
  taken: LeftOutRow[];
  onChange: (taken: LeftOutRow[]) => void;
}

const keyOf = ({ row, remedy }: LeftOutRow) => `${row} ${remedy}`;

export function LeftOutRows({ rows, taken, onChange }: Props) {
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  const takenKeys = new Set(taken.map(keyOf));
  const left = rows.filter((row) => !takenKeys.has(keyOf(row)));
  const all = [...taken, ...left].sort((a, b) => a.row - b.row);
  if (!all.length) return null;
  const groups = new Map<string, LeftOutRow[]>();
  for (const row of left.filter(({ remedy }) => remedy)) {
    const reason = row.remedy === "runAgain" ? "It has been run before." : row.message;
    const group = groups.get(reason) ?? [];
    groups.set(reason, group);
    group.push(row);
  }
  return (
    <Alert color="yellow" title={`${plural(left.length, "row")} will be left out`} role="group">
      <Stack component="ul" aria-label="Rows that are left out" gap="sm" m={0} p={0}>
        {all.slice(0, shown).map((row) => {
          const action = row.remedy === "runAgain" ? "Run it again" : "Take it in";
          return (
            <Group component="li" key={keyOf(row)} justify="space-between" align="start" gap="xs">
              <div style={{ flex: "1 1 240px", overflowWrap: "anywhere" }}>
                <Text size="sm" fw={600}>
                  Row {row.row}: {row.text}
                </Text>
                <Text size="sm">{row.message}</Text>
              </div>
              {row.remedy && (
                <Checkbox
                  label={action}
                  aria-label={`${action}: row ${row.row}`}
                  checked={takenKeys.has(keyOf(row))}
                  onChange={({ currentTarget: { checked } }) =>
                    onChange(checked ? [...taken, row] : taken.filter((other) => keyOf(other) !== keyOf(row)))
                  }
                />
              )}
            </Group>
          );
        })}
      </Stack>
      <Stack gap="xs" align="start" mt="xs">
        {all.length > shown && (
          <Button variant="default" size="xs" onClick={() => setShown(shown * 5)}>
            Show more of the {all.length} rows
          </Button>
        )}
        {[...groups]
          .filter(([, group]) => group.length >= MANY)
          .map(([reason, group]) => (
            <Group key={reason} gap="xs">
              <Button variant="default" size="xs" onClick={() => onChange([...taken, ...group])}>
                Take in all {group.length}
              </Button>
              <Text size="sm">with the reason “{reason}”</Text>
            </Group>
          ))}
      </Stack>
    </Alert>
  );
}
