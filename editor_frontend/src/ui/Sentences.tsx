import { List, type ListProps } from "@mantine/core";

export function Sentences({ sentences, ...list }: { sentences: string[] } & ListProps) {
  return (
    <List size="sm" spacing={4} {...list}>
      {sentences.map((sentence, index) => (
        <List.Item key={index}>{sentence}</List.Item>
      ))}
    </List>
  );
}
