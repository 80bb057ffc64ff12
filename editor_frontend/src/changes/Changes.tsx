import { Text } from "@mantine/core";
import type { Comparison } from "../api/schema";
import { Sentences } from "../ui/Sentences";

/** It is never folded, because people approve and print what it lists. */
export function Changes({ comparison: { sentences } }: { comparison: Comparison }) {
  if (!sentences.length) return <Text size="sm">Nothing differs.</Text>;
  const texts = sentences.map(({ text }) => text);
  return <Sentences sentences={texts} aria-label="Changes" style={{ overflowWrap: "anywhere" }} />;
}
