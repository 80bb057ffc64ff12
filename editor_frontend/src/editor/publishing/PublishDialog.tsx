import { Alert, Button, Group } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { CircleAlert, TriangleAlert } from "lucide-react";
import { api, faultsOf } from "../../api/client";
import { versionQuery } from "../../api/flows";
import type { Fault } from "../../api/language";
import { useMe } from "../../api/people";
import { invalidate } from "../../api/queries";
import type { Publication } from "../../api/schema";
import { AskToPublish } from "../../approvals/AskToPublish";
import { useChangesSincePublished } from "../../changes/comparison";
import { hasWarnings, publishPreviewQuery } from "../../changes/publishPreview";
import { PublishWarnings } from "../../changes/PublishWarnings";
import { useTicks, Weakens } from "../../changes/Weakens";
import { readFlow } from "../../flow/reading";
import { stepLabel } from "../../runs/outline";
import { plural } from "../../flow/format";
import { Dialog } from "../../ui/FormDialog";
import { notifyDone, notifyFailure } from "../../ui/notify";
import { CallButton, SecondaryButton } from "../../ui/buttons";
import { Section } from "../../ui/Page";
import { Sentences } from "../../ui/Sentences";
import { Failure } from "../../ui/States";
import { Note } from "../../ui/text";
import { useFirst } from "../../ui/useFirst";
import { Safeguards } from "../Safeguards";
import { Consequences } from "./Consequences";

interface Props {
  flowId: string;
  version: number;
  faults: Pick<Fault, "severity" | "step" | "message">[];
  onClose: () => void;
  onPublished: () => void;
}

export function PublishDialog({ flowId, version, faults: known, onClose, onPublished }: Props) {
  const { secondPersonPublishes } = useMe().workspace;
  const definition = useQuery(versionQuery(flowId, version)).data?.definition;
  const previewing = useQuery(publishPreviewQuery("flow", flowId, version));
  const preview = previewing.data;
  // Against the very version that the publish will say it replaces.
  const changes = useChangesSincePublished(flowId, preview?.replaces, definition);
  const ticks = useTicks(preview?.replaces === 0 ? [] : changes.comparison?.weakens);
  const isRisky = !!preview && hasWarnings(preview);
  const publish = useMutation({
    mutationFn: () => api.post<Publication>(`flows/${flowId}/publish/`, { version, replaces: preview?.replaces }),
    onSuccess: ({ breaks }) => {
      notifyDone(`Version ${version} is published.`);
      // Only if a caller or schedule was added since the preview.
      if (breaks.length > (preview?.breaks.length ?? 0)) breaks.forEach(notifyFailure);
      onPublished();
    },
    onError: () => Promise.all([previewing.refetch(), invalidate(["flow", flowId])]),
  });
  const refused = faultsOf(publish.error);
  const faults = refused.length ? refused : known;
  const errors = faults.filter((fault) => fault.severity === "error");
  const flow = definition && readFlow(definition);
  const inWords = ({ step, message }: Props["faults"][number]) => {
    const label = step ? stepLabel(flow || undefined, step) : "";
    return message.includes(label) ? message : `${label}: ${message}`;
  };

  if (errors.length) {
    return (
      <Dialog onClose={onClose} title="This version cannot be published yet" size="lg">
        <Alert color="red" icon={<CircleAlert size={18} />} title={`${plural(errors.length, "problem")} to fix first`}>
          <FirstSentences sentences={errors.map(inWords)} />
        </Alert>
        <Note>Your work is saved as version {version}. Nothing has changed for those who start this flow.</Note>
        <Button ml="auto" onClick={onClose} data-autofocus>
          Back to the editor
        </Button>
      </Dialog>
    );
  }
  return (
    <Dialog onClose={onClose} title="Ready to publish?" size="lg">
      <Weakens ticks={ticks} />
      <Note>New runs will use version {version}. Runs under way finish on the version that they began with.</Note>
      <PublishWarnings preview={preview} />
      {faults.length > 0 && (
        <Alert color="yellow" icon={<TriangleAlert size={18} />} title="Worth a look">
          <FirstSentences sentences={faults.map(inWords)} />
        </Alert>
      )}
      <Section title="Safeguards">
        <Safeguards />
      </Section>
      <Consequences {...{ flowId, version, definition, changes }} />
      <Failure error={publish.error ?? previewing.error} />
      {secondPersonPublishes ? (
        <AskToPublish kind="flow" id={flowId} version={version} disabled={!ticks.isDone} onDone={onClose} />
      ) : (
        <Group justify="flex-end" gap="xs">
          <SecondaryButton onClick={onClose}>Not yet</SecondaryButton>
          <CallButton color={isRisky ? "red" : undefined} disabled={!ticks.isDone} mutation={publish}>
            Publish version {version}
            {isRisky && " anyway"}
          </CallButton>
        </Group>
      )}
    </Dialog>
  );
}

function FirstSentences({ sentences }: { sentences: string[] }) {
  const [first, more] = useFirst(sentences, 6);
  return (
    <>
      <Sentences sentences={first} />
      {more}
    </>
  );
}
