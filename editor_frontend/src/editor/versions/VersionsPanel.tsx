import { Badge, Group, NativeSelect, Paper, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { useState } from "react";
import { versionQuery } from "../../api/flows";
import type { Json } from "../../api/json";
import { usePaged } from "../../api/paging";
import { queryClient } from "../../api/queries";
import type { Version, VersionSummary } from "../../api/schema";
import { useAction } from "../../ui/notify";
import { PagedList } from "../../ui/PagedList";
import { QuietButton, SmallButton } from "../../ui/buttons";
import { Failure, Pending } from "../../ui/States";
import { Caption, Intro, Subheading, TypedText } from "../../ui/text";
import { Time } from "../../ui/Time";
import { Changes } from "../../changes/Changes";
import { type ShowComparison, useComparison } from "../../changes/comparison";
import { Publications } from "../../changes/Publications";
import { nameOf } from "../../ui/names";

interface Props {
  flowId: string;
  definition: Json;
  readOnly: boolean;
  onShow: ShowComparison;
  onRestore: (old: Version) => void;
}

/** Stands for what is in the editor, wherever a version's number is expected. */
const DRAFT = 0;
type Pair = [before: number, after: number];

export function VersionsPanel({ flowId, definition, readOnly, onShow, onRestore }: Props) {
  const versions = usePaged<VersionSummary>(["versions", flowId], `flows/${flowId}/versions/`);
  const [pair, setPair] = useState<Pair>();
  const restore = useAction(
    (version: number) => queryClient.fetchQuery(versionQuery(flowId, version)),
    (old) => {
      setPair(undefined);
      onRestore(old);
    },
  );
  const numbers = versions.data?.map(({ version }) => version) ?? [];
  return (
    <Stack p="md" gap="sm" component="section" aria-label="Versions">
      <Intro title="Versions">Every save is kept. Restoring one saves it again as the newest.</Intro>
      {pair && <Comparing {...{ flowId, definition, pair, numbers, onShow }} onChange={setPair} />}
      <PagedList query={versions} empty={null}>
        {(all) => (
          <Stack component="ol" className="plain-list" gap="xs">
            {all.map(({ version, author, createdAt, note, published, publications }, index) => (
              <Paper component="li" key={version} withBorder p="sm" aria-label={`Version ${version}`}>
                <Group gap="xs">
                  <Subheading>Version {version}</Subheading>
                  {published && <Badge color="teal">Published</Badge>}
                  <Group gap={0} ml="auto">
                    <QuietButton
                      aria-label={`Compare version ${version}`}
                      onClick={() => setPair(version > 1 ? [version - 1, version] : [version, DRAFT])}
                    >
                      Compare
                    </QuietButton>
                    {!readOnly && index > 0 && (
                      <QuietButton
                        aria-label={`Restore version ${version}`}
                        disabled={restore.isPending}
                        onClick={() => restore.mutate(version)}
                      >
                        Restore
                      </QuietButton>
                    )}
                  </Group>
                </Group>
                <Caption>
                  Saved by {nameOf(author)}, <Time at={createdAt} />
                </Caption>
                <Publications publications={publications} />
                {note && <TypedText mt={4}>{note}</TypedText>}
              </Paper>
            ))}
          </Stack>
        )}
      </PagedList>
    </Stack>
  );
}

interface ComparingProps extends Pick<Props, "flowId" | "definition" | "onShow"> {
  pair: Pair;
  numbers: number[];
  onChange: (pair: Pair | undefined) => void;
}

function useSide(flowId: string, version: number, draft: Json) {
  const { data, error } = useQuery({ ...versionQuery(flowId, version), enabled: version !== DRAFT });
  return [version === DRAFT ? draft : data?.definition, error] as const;
}

function Comparing({ flowId, definition, pair, numbers, onShow, onChange }: ComparingProps) {
  const [before, beforeError] = useSide(flowId, pair[0], definition);
  const [after, afterError] = useSide(flowId, pair[1], definition);
  const query = useComparison(before, after, onShow);
  const comparison = query.data;
  const error = beforeError ?? afterError;

  const choices = [...new Set([DRAFT, ...numbers, ...pair])].map((version) => ({
    value: String(version),
    label: version === DRAFT ? "In the editor" : `Version ${version}`,
  }));
  const side = (index: 0 | 1) => ({
    flex: 1,
    data: choices,
    value: pair[index],
    onChange: (event: { currentTarget: { value: string } }) =>
      onChange(pair.with(index, Number(event.currentTarget.value)) as Pair),
  });
  return (
    <Paper withBorder p="sm" component="section" aria-label="Comparison">
      <Stack gap="sm">
        <Group gap={6} wrap="nowrap">
          <NativeSelect aria-label="From" autoFocus {...side(0)} />
          <ArrowRight size={16} />
          <NativeSelect aria-label="To" {...side(1)} />
        </Group>
        {comparison ? (
          <Changes comparison={comparison} />
        ) : error ? (
          <Failure error={error} />
        ) : (
          <Pending query={query} />
        )}
        <SmallButton onClick={() => onChange(undefined)}>Stop comparing</SmallButton>
      </Stack>
    </Paper>
  );
}
