import { Alert, Badge, Box, Button, Group, Modal, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { versionQuery } from "../api/flows";
import type { Json } from "../api/json";
import { usePaged } from "../api/paging";
import type { VersionSummary } from "../api/schema";
import { Publications } from "../changes/Publications";
import { Section } from "../ui/Page";
import { PagedList } from "../ui/PagedList";
import { QuietButton } from "../ui/buttons";
import { Pending } from "../ui/States";
import { Caption } from "../ui/text";
import { Time } from "../ui/Time";
import { nameOf } from "../ui/names";
import { Fields } from "./Fields";
import type { Kind } from "./kinds";

interface Props {
  kind: Kind;
  id: string;
  isDirty: boolean;
  onRestore?: (definition: Json) => void;
}

export function Versions({ kind, id, isDirty, onRestore }: Props) {
  const versions = usePaged<VersionSummary>([kind, "versions", id], `${kind}s/${id}/versions/?limit=10`);
  const [shown, show] = useState<number>();
  const old = useQuery({ ...versionQuery(id, shown ?? 0, kind), enabled: shown !== undefined });
  return (
    <Section title="Versions">
      <PagedList query={versions} empty={null}>
        {(all) => (
          <Stack component="ol" className="plain-list" gap="xs">
            {all.map(({ version, author, createdAt, note, published, publications }) => (
              <Group component="li" key={version} gap="xs" align="flex-start">
                <QuietButton onClick={() => show(version)}>Version {version}</QuietButton>
                {published && (
                  <Badge color="teal" mt={3}>
                    Published
                  </Badge>
                )}
                <Box ml="auto" mt={4} ta="right">
                  <Caption>
                    {note && `${note} · `}Saved by {nameOf(author)}, <Time at={createdAt} />
                  </Caption>
                  <Publications publications={publications} />
                </Box>
              </Group>
            ))}
          </Stack>
        )}
      </PagedList>
      {shown !== undefined && (
        <Modal opened title={`Version ${shown}`} size="xl" onClose={() => show(undefined)}>
          {old.data ? (
            <Stack>
              {onRestore && isDirty && (
                <Alert color="yellow">
                  Putting this in the form discards your unsaved changes. To keep them, save first.
                </Alert>
              )}
              {onRestore && (
                <Button
                  w="fit-content"
                  color={isDirty ? "red" : undefined}
                  onClick={() => {
                    onRestore(old.data.definition);
                    show(undefined);
                  }}
                >
                  {isDirty ? "Discard my changes and put this in the form" : "Put this in the form"}
                </Button>
              )}
              <Fields kind={kind} definition={old.data.definition} />
            </Stack>
          ) : (
            <Pending query={old} />
          )}
        </Modal>
      )}
    </Section>
  );
}
