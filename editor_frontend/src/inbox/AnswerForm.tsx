import { Button, Group, Kbd, Stack, Textarea } from "@mantine/core";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { own, stringifyJson, type Json, type JsonObject } from "../api/json";
import type { Fault, Field } from "../api/language";
import { same } from "../flow/tree";
import { isolated } from "../ui/direction";
import { asSent, blankValues, CONTROL } from "../ui/form/draft";
import { FieldsForm } from "../ui/form/FieldsForm";
import { useIsUploading } from "../ui/form/FileField";
import { checkNow, draftSource, useFormCheck } from "../ui/form/useFormCheck";
import { Note } from "../ui/text";
import { confirmReadable } from "../ui/unreadable";
import { optionLabel } from "./cards";
import type { Draft } from "./drafts";

const SHORTCUT_KEYS = 9;

const hasCondition = (field: Partial<Field>): boolean =>
  !!field.showIf || (field.items ? hasCondition(field.items) : !!field.fields?.some(hasCondition));

interface Props {
  asked: { options?: Json[] | null; fields?: Field[] | null; enough?: string | null; outside?: JsonObject | null };
  /** The path that checks its fields while they are typed. Only the editor leaves it out. */
  checkAt?: string;
  initial?: Draft;
  onEdit?: (typed: Pick<Draft, "text" | "edits">) => void;
  onAnswer: (value: Json) => void;
  faults?: Fault[];
  disabled?: boolean;
  /** Shows the digit that presses each button. */
  shortcuts?: boolean;
  /** Goes just above the buttons. */
  children?: ReactNode;
  /** Goes after the buttons. */
  otherwise?: ReactNode;
}

/** The four ways to answer: a choice, yes or no, free text, or fields with or without a choice. */
export function AnswerForm({
  asked: { options, fields, enough, outside },
  checkAt,
  initial,
  onEdit,
  onAnswer,
  faults,
  disabled,
  shortcuts,
  children,
  otherwise,
}: Props) {
  const blank = blankValues(fields ?? []);
  const [values, setValues] = useState({ ...blank, ...initial?.edits });
  const [text, setText] = useState(initial?.text ?? "");
  const fill = (next: JsonObject) => {
    setValues(next);
    const edits = Object.entries(next).filter(
      ([name, value]) => stringifyJson(value) !== stringifyJson(own(blank, name)),
    );
    onEdit?.({ edits: Object.fromEntries(edits) });
  };
  const [isAsking, setAsking] = useState(false);
  const blocked = useIsUploading() || isAsking || disabled;
  const form = useRef<HTMLDivElement>(null);
  const send = (answer: Json) => confirmReadable(form.current) && onAnswer(answer);
  const [choice, setChoice] = useState<Json>(null);
  const withChoice = (option: Json) => (options?.length ? { ...values, choice: option } : values);
  const source = checkAt ? { path: checkAt } : draftSource(fields ?? [], outside);
  const rules = useFormCheck(fields ?? [], withChoice(choice), source);
  const [revealed, setRevealed] = useState<string>();
  const isRevealed = revealed !== undefined && !!rules?.check?.shown.includes(revealed);
  useEffect(() => {
    if (isRevealed)
      form.current?.querySelector<HTMLElement>(`[data-field="${CSS.escape(revealed)}"] ${CONTROL}`)?.focus();
  }, [isRevealed, revealed]);
  /** An answer that has fields of its own shows them first, and is sent when it is pressed again. */
  const choose = async (option: Json) => {
    if (fields?.some(hasCondition) && !same(option, choice)) {
      setChoice(option);
      setAsking(true);
      const [before, after] = await Promise.all(
        [choice, option].map((chosen) => checkNow(source, withChoice(chosen)).catch(() => undefined)),
      );
      setAsking(false);
      const added = before && after?.shown.find((at) => !before.shown.includes(at));
      if (added) return setRevealed(added);
    }
    setRevealed(undefined);
    send(fields ? asSent(withChoice(option)) : option);
  };
  const isText = !fields && !options?.length;
  const keyOf = (index: number) => (shortcuts && index < SHORTCUT_KEYS ? String(index + 1) : undefined);
  return (
    <Stack gap="sm" ref={form}>
      {fields && <FieldsForm fields={fields} value={values} onChange={fill} faults={faults} rules={rules} />}
      {isText && (
        <Textarea
          label="Your answer"
          minRows={2}
          value={text}
          onChange={({ currentTarget }) => {
            setText(currentTarget.value);
            onEdit?.({ text: currentTarget.value });
          }}
        />
      )}
      {revealed && (
        <Note role="status">Fill in what is asked above, then press “{isolated(optionLabel(choice))}” again.</Note>
      )}
      {children}
      <Group gap="xs" className="answers">
        {options?.map((option, index) => (
          <Button
            key={index}
            variant={(revealed ? same(option, choice) : index === 0) ? "filled" : "default"}
            disabled={blocked}
            aria-keyshortcuts={keyOf(index)}
            onClick={() => void choose(option)}
          >
            {isolated(optionLabel(option))}
            {keyOf(index) && (
              <Kbd size="xs" aria-hidden visibleFrom="sm">
                {keyOf(index)}
              </Kbd>
            )}
          </Button>
        ))}
        {!options?.length && (
          <Button disabled={blocked || (isText && !text.trim())} onClick={() => send(fields ? asSent(values) : text)}>
            Send answer
          </Button>
        )}
        {enough && (
          <Button variant="subtle" disabled={blocked} onClick={() => onAnswer(null)}>
            {enough}
          </Button>
        )}
        {otherwise}
      </Group>
    </Stack>
  );
}
