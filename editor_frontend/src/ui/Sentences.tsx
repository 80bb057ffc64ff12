import { List } from "@mantine/core";

export function Sentences({ sentences }: { sentences: string[] }) {
  return (
    <List size="sm" spacing={4}>
      {sentences.map((sentence, index) => (
        <List.Item key={index}>{sentence}</List.Item>
      ))}
    </List>
  );
}
