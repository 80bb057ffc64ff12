import { Anchor } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Choose } from "../ui/Choose";
import { showList } from "../flow/format";
import { Caption } from "../ui/text";
import { crewQuery, type Kind, publishedQuery } from "./kinds";

const MOST_NAMED = 3;
const LINK = { target: "_blank", inherit: true, underline: "always" } as const;

interface Props {
  kind: Kind;
  label: string;
  error?: string;
  value: string | undefined;
  onChange: (id: string, names: { now?: string; before?: string }) => void;
}

/** One of the published agents or teams. Its links open beside the form, so that no work is left behind. */
export function PublishedPicker({ kind, onChange, ...input }: Props) {
  const all = useQuery(publishedQuery(kind)).data;
  const drafts = (useQuery(crewQuery(kind)).data ?? [])
    .filter((entry) => entry.publishedVersion === null)
    .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt))
    .slice(0, MOST_NAMED)
    .map(({ name }) => `“${name}”`);
  const nameOf = (id: string | undefined) => all?.find((entry) => entry.id === id)?.name;
  const chosen = nameOf(input.value);
  return (
    <div>
      <Choose
        {...input}
        choices={all?.map(({ id, name }) => [id, name]) ?? []}
        onChange={(id) => id !== undefined && onChange(id, { now: nameOf(id), before: chosen })}
      />
      <Caption mt={4}>
        {all?.length === 0 && `No ${kind} is published yet. `}
        {drafts.length > 0 && `Publish ${showList(drafts, "or")} to choose it here. `}
        {chosen && (
          <Anchor href={`/${kind}s/${input.value}/`} mr="sm" {...LINK}>
            Open this {kind}
          </Anchor>
        )}
        <Anchor href={`/${kind}s/#new`} {...LINK}>
          Make a new {kind}
        </Anchor>
      </Caption>
    </div>
  );
}
