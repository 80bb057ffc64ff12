import { List, Text } from "@mantine/core";
import type { Comparison } from "../api/schema";

/** It is never folded, because people approve and print what it lists. */
export function Changes({ comparison: { sentences } }: { comparison: Comparison }) {
  if (!sentences.length) return <Text size="sm">Nothing differs.</Text>;
  return (
    <List size="sm" spacing={4} aria-label="Changes" style={{ overflowWrap: "anywhere" }}>
      {sentences.map(({ text }, index) => (
        <List.Item key={index}>{text}</List.Item>
      ))}
    </List>
  );
}
