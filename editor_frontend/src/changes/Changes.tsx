import { List, Text } from "@mantine/core";
import type { Comparison } from "../api/schema";
import { useFirst } from "../ui/useFirst";

export function Changes({ comparison }: { comparison: Comparison }) {
  const [sentences, more] = useFirst(comparison.sentences, 8);
  if (!sentences.length) return <Text size="sm">Nothing differs.</Text>;
  return (
    <div>
      <List size="sm" spacing={4} aria-label="Changes">
        {sentences.map(({ text }, index) => (
          <List.Item key={index}>{text}</List.Item>
        ))}
      </List>
      {more}
    </div>
  );
}
