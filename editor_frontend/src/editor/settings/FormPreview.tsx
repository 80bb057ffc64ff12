import { Button, Group, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Eye } from "lucide-react";
import { useState } from "react";
import { type JsonObject, stringifyJson } from "../../api/json";
import type { Field as FormField } from "../../api/language";
import { CHOICE, mapFields } from "../../flow/formScope";
import type { Field, Step } from "../../flow/model";
import { answerLabel, answersOf } from "../../flow/questions";
import { slotsOf } from "../../flow/templates";
import { SmallButton } from "../../ui/buttons";
import { Choose } from "../../ui/Choose";
import { blankValues } from "../../ui/form/draft";
import { FieldsForm } from "../../ui/form/FieldsForm";
import { formWidth } from "../../ui/form/ListInput";
import { checkNow, draftSource, useFormCheck } from "../../ui/form/useFormCheck";
import { Dialog } from "../../ui/FormDialog";
import { Failure } from "../../ui/States";
import { Note } from "../../ui/text";

interface Props {
  fields: Field[];
  /** The card whose form it is. */
  step?: Step;
}

/** There is no run whose values could fill a field in. */
const withoutRunValues = (field: Field) =>
  slotsOf(stringifyJson(field.default)).length ? { ...field, default: undefined } : field;

function Preview({ fields: written, step, onClose }: Props & { onClose: () => void }) {
  const fields = mapFields(written, withoutRunValues) as FormField[];
  const answers = step ? answersOf(step) : [];
  const [answer, setAnswer] = useState(answers[0]);
  const [typed, setTyped] = useState<JsonObject>(() => blankValues(fields));
  const values = answer === undefined ? typed : { ...typed, [CHOICE]: answer };
  const source = draftSource(fields);
  const rules = useFormCheck(fields, values, source);
  const check = useMutation({ mutationFn: () => checkNow(source, values) });
  const faults = check.data?.faults;
  return (
    <Dialog title="Preview of the form" size={formWidth(fields)} onClose={onClose}>
      <Note>Try it as the people who fill it in will. Nothing is sent.</Note>
      {answer !== undefined && (
        <Choose
          label="With the answer"
          value={answer}
          choices={answers.map((option) => [option, answerLabel(option)])}
          onChange={setAnswer}
        />
      )}
      <FieldsForm
        {...{ fields, rules, faults }}
        value={typed}
        onChange={(next) => {
          setTyped(next);
          if (faults?.length === 0) check.reset();
        }}
      />
      <Failure error={check.error} />
      <Group>
        <Button loading={check.isPending} onClick={() => check.mutate()}>
          Check the answers
        </Button>
        <Text size="sm" role="status">
          {faults && (faults.length ? "These answers would be refused." : "These answers fit the form's rules.")}
        </Text>
      </Group>
    </Dialog>
  );
}

export function FormPreview(props: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <SmallButton leftSection={<Eye size={14} />} onClick={() => setOpen(true)}>
        Preview the form
      </SmallButton>
      {isOpen && <Preview {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
