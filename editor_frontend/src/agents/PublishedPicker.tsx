import { Anchor, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Choose } from "../editor/settings/simple";
import { type Kind, publishedQuery } from "./kinds";

interface Props {
  kind: Kind;
  label: string;
  error?: string;
  value: string | undefined;
  onChange: (id: string, names: { now?: string; before?: string }) => void;
}

/** One of the published agents or teams. Its link opens beside the form, so that no work is left behind. */
export function PublishedPicker({ kind, onChange, ...input }: Props) {
  const all = useQuery(publishedQuery(kind)).data;
  const nameOf = (id: string | undefined) => all?.find((one) => one.id === id)?.name;
  const chosen = nameOf(input.value);
  return (
    <div>
      <Choose
        {...input}
        choices={all?.map(({ id, name }) => [id, name]) ?? []}
        onChange={(id) => id !== undefined && onChange(id, { now: nameOf(id), before: chosen })}
      />
      <Text size="xs" c="dimmed" mt={4}>
        {all?.length === 0 && `No ${kind} is published yet. `}
        <Anchor href={`/${kind}s/${chosen ? `${input.value}/` : "#new"}`} target="_blank" inherit underline="always">
          {chosen ? `Open this ${kind}` : `Make a new ${kind}`}
        </Anchor>
      </Text>
    </div>
  );
}
