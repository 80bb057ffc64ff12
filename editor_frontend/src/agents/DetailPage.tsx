import { Alert, Badge, Button, Grid, Group, Stack } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation, useParams } from "wouter";
import { api, faultsOf } from "../api/client";
import { useMay, useMe } from "../api/people";
import { queryClient, useGet } from "../api/queries";
import type { AgentOrTeam, AgentOrTeamDetail } from "../api/schema";
import { AskToPublish } from "../approvals/AskToPublish";
import { Waiting } from "../approvals/Waiting";
import { versionStatus } from "../changes/Publications";
import { hasWarnings, type PublishPreview, publishPreviewQuery } from "../changes/publishPreview";
import { PublishWarnings } from "../changes/PublishWarnings";
import { BackLink } from "../ui/BackLink";
import { Dialog } from "../ui/FormDialog";
import { notifyDone, notifyFailure, useAction } from "../ui/notify";
import { Page } from "../ui/Page";
import { SecondaryButton, SmallButton } from "../ui/buttons";
import { Sentences } from "../ui/Sentences";
import { Pending } from "../ui/States";
import { InlineLink } from "../ui/text";
import { confirmReadable } from "../ui/unreadable";
import { Fields } from "./Fields";
import { type Kind, KINDS } from "./kinds";
import { TryIt } from "./TryIt";
import { type Editing, useEditing } from "./useEditing";
import { Versions } from "./Versions";

export default function DetailPage() {
  const { id } = useParams<{ id: string }>();
  const kind: Kind = useLocation()[0].startsWith("/teams") ? "team" : "agent";
  const query = useGet<AgentOrTeamDetail>([kind, "one", id], `${kind}s/${id}/`, { gcTime: 0 });
  if (query.data) return <Loaded kind={kind} saved={query.data} />;
  return (
    <Page title={KINDS[kind].title}>
      <Pending query={query} />
    </Page>
  );
}

function Loaded({ kind, saved }: { kind: Kind; saved: AgentOrTeamDetail }) {
  const may = useMay();
  const { secondPersonPublishes } = useMe().workspace;
  const editing = useEditing(kind, saved);
  const { definition, faults, isDirty } = editing;
  const { newestVersion, publishedVersion } = saved;
  return (
    <Page
      title={saved.name}
      width={1280}
      above={<BackLink to={`/${kind}s/`}>{`All ${kind}s`}</BackLink>}
      badge={saved.archived && <Badge color="gray">Archived</Badge>}
      about={<span role="status">{versionStatus(newestVersion, publishedVersion, isDirty)}</span>}
      actions={may.author && <Actions {...{ kind, saved, editing }} />}
    >
      {secondPersonPublishes && (
        <Waiting kind={kind} id={saved.id}>
          <InlineLink href="/approvals/" c="inherit" underline="always">
            See the request
          </InlineLink>
        </Waiting>
      )}
      {editing.isOvertaken && (
        <Alert color="yellow" title={`Version ${newestVersion} was saved after you began`}>
          Going on with yours undoes its changes when you save. It stays under Versions whichever you choose.
          <Group gap="xs" mt="xs">
            <SmallButton onClick={editing.keepMine}>Go on with mine</SmallButton>
            <SmallButton onClick={editing.discard}>Drop my changes</SmallButton>
          </Group>
        </Alert>
      )}
      {faults.length > 0 && (
        <Alert color="red" title="To fix before it can be tried or published">
          <Sentences sentences={faults.map(({ message }) => message)} />
        </Alert>
      )}
      {!isDirty &&
        saved.missing.map((sentence) => (
          <Alert key={sentence} color="yellow" role="note">
            {sentence}
          </Alert>
        ))}
      <Grid>
        <Grid.Col span={{ base: 12, md: 7 }}>
          <Fields {...{ kind, definition, faults }} onChange={may.author ? editing.change : undefined} />
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 5 }}>
          <Stack>
            {may.author && <TryIt kind={kind} id={saved.id} editing={editing} />}
            <Versions
              kind={kind}
              id={saved.id}
              isDirty={isDirty}
              onRestore={may.author ? editing.restore : undefined}
            />
          </Stack>
        </Grid.Col>
      </Grid>
    </Page>
  );
}

function Actions({ kind, saved, editing }: { kind: Kind; saved: AgentOrTeam; editing: Editing }) {
  const path = `${kind}s/${saved.id}/`;
  const mustAsk = useMe().workspace.secondPersonPublishes;
  const [asking, setAsking] = useState<{ version: number; preview: PublishPreview }>();
  const publish = useMutation({
    async mutationFn(confirmed?: typeof asking) {
      setAsking(undefined);
      const version = confirmed?.version ?? (await editing.save());
      const preview =
        confirmed?.preview ?? (await queryClient.fetchQuery(publishPreviewQuery(kind, saved.id, version)));
      if (!confirmed && (mustAsk || hasWarnings(preview))) return setAsking({ version, preview });
      await api.post(`${path}publish/`, { version, replaces: preview.replaces });
      await editing.refresh();
      notifyDone(`Version ${version} is published. New runs will use it.`);
    },
    onError: (error) => (faultsOf(error).length ? editing.setFaults(faultsOf(error)) : notifyFailure(error)),
  });
  const archive = useAction(() => api.patch(path, { archived: !saved.archived }), editing.refresh);
  return (
    <>
      <Button variant="subtle" color="gray" onClick={() => archive.mutate()}>
        {saved.archived ? "Bring back" : "Archive"}
      </Button>
      {editing.isDirty && (
        <Button variant="subtle" color="gray" onClick={editing.discard}>
          Undo changes
        </Button>
      )}
      <SecondaryButton
        disabled={!editing.isDirty}
        loading={editing.isSaving}
        onClick={() => confirmReadable() && void editing.save().catch(notifyFailure)}
      >
        Save
      </SecondaryButton>
      <Button
        disabled={!editing.isDirty && saved.publishedVersion === saved.newestVersion}
        loading={publish.isPending}
        onClick={() => confirmReadable() && publish.mutate(undefined)}
      >
        Publish
      </Button>
      {asking && (
        <Dialog title={mustAsk ? "Ask to publish" : "Publish anyway?"} onClose={() => setAsking(undefined)}>
          <PublishWarnings preview={asking.preview} />
          {mustAsk ? (
            <AskToPublish kind={kind} id={saved.id} version={asking.version} onDone={() => setAsking(undefined)} />
          ) : (
            <Group justify="flex-end" gap="xs">
              <SecondaryButton onClick={() => setAsking(undefined)}>Not yet</SecondaryButton>
              <Button color="red" onClick={() => publish.mutate(asking)}>
                Publish version {asking.version} anyway
              </Button>
            </Group>
          )}
        </Dialog>
      )}
    </>
  );
}
