import { Alert, Button, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { withQuery } from "../api/client";
import { useGetAll } from "../api/queries";
import { AddButton } from "../ui/buttons";
import { Dialog, FormDialog } from "../ui/FormDialog";
import { notifyDone } from "../ui/notify";
import { Sentences } from "../ui/Sentences";
import { Failure, Pending } from "../ui/States";
import { Caution, Note } from "../ui/text";
import { RuleForm } from "./RuleForm";
import { replaceRules, rulesOf, type Saved } from "./saving";
import { isComplete } from "./WhenInput";
import type { Part, Rule, Target } from "./wording";

/** For programs, a sentence has the flow's id after its name. */
const FLOW_ID = /” \([^()\s]+\):/;

interface Props {
  target: Target;
  title: string;
  onClose: () => void;
}

export function RulesDialog({ target, title, onClose }: Props) {
  // Read once, so that nothing changes under the admin's hands.
  const opened = useQuery({
    queryKey: ["opened-rules", target],
    queryFn: () => rulesOf(target),
    gcTime: 0,
    staleTime: Infinity,
  });
  const heading = `Approval rules of ${title}`;
  if (opened.data) return <Editing {...{ target, onClose }} title={heading} opened={opened.data} />;
  return (
    <Dialog title={heading} onClose={onClose}>
      <Pending query={opened} />
    </Dialog>
  );
}

function Editing({ target, title, opened, onClose }: Props & { opened: Rule[] }) {
  const [drafts, setDrafts] = useState(() => opened.map((rule, key) => ({ rule, key })));
  const rules = drafts.map(({ rule }) => rule);
  const parts = useGetAll<Part>(["rule-parts", target], withQuery("rules/parts/", { [target.kind]: target.name }));
  const save = useMutation({
    mutationFn: () => replaceRules(target, opened, rules),
    onSuccess: (saved) => {
      if (hasNews(saved)) return;
      notifyDone("The rules are saved.");
      onClose();
    },
  });
  if (save.data && hasNews(save.data)) return <RulesSaved saved={save.data} onClose={onClose} />;
  const add = () => setDrafts([...drafts, { rule: { name: "" }, key: (drafts.at(-1)?.key ?? 0) + 1 }]);
  const ready = rules.every(({ name, when }) => name.trim() && isComplete(when));
  return (
    <FormDialog {...{ title, ready, onClose }} action="Save the rules" size="xl" mutation={save}>
      <Text size="sm">
        No flow can be published that breaks a rule, and no{" "}
        {target.kind === "table" ? "flow changes a row" : "call leaves"} without its approvals. A rule holds at once,
        also for runs that have begun. The requester’s own approval never counts.
      </Text>
      {drafts.map(({ rule, key }, index) => (
        <RuleForm
          key={key}
          rule={rule}
          parts={parts.data ?? []}
          onChange={(changed) => setDrafts(drafts.with(index, { rule: changed, key }))}
          onRemove={() => setDrafts(drafts.toSpliced(index, 1))}
        />
      ))}
      {!drafts.length && <Note>There is no rule yet, so each flow decides for itself what needs an approval.</Note>}
      <Failure error={parts.error} retry={parts.refetch} />
      {drafts.length > 0 && parts.data?.length === 0 && (
        <Note>
          Once a saved flow uses this {target.kind}, you can pick the parts of its calls here, such as the amount.
        </Note>
      )}
      <AddButton onClick={add}>Add a rule</AddButton>
      {!ready && <Note>Give each rule a name, and each condition a value.</Note>}
    </FormDialog>
  );
}

export const hasNews = ({ breaks, warnings = [] }: Saved) => breaks.length + warnings.length > 0;

export function RulesSaved({ saved: { breaks, warnings = [] }, onClose }: { saved: Saved; onClose: () => void }) {
  return (
    <Dialog title="The rules are saved" size="lg" onClose={onClose}>
      {breaks.length > 0 && (
        <Alert color="red" icon={<TriangleAlert size={18} />} title="These published flows do not keep them">
          <Sentences sentences={breaks.map((sentence) => sentence.replace(FLOW_ID, "”:"))} />
          <Text size="sm" mt="xs">
            They can still be started. A run that lacks an approval stops before its call, and needs attention.
          </Text>
        </Alert>
      )}
      {warnings.length > 0 && (
        <Caution>
          <Sentences sentences={warnings} />
        </Caution>
      )}
      <Button ml="auto" onClick={onClose} data-autofocus>
        Close
      </Button>
    </Dialog>
  );
}
