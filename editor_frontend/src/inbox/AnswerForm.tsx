import { Button, Group, Kbd, Stack, Textarea } from "@mantine/core";
import { useRef, useState, type ReactNode } from "react";
import { own, stringifyJson, type Json, type JsonObject } from "../api/json";
import type { Fault, Field } from "../api/language";
import { isolated } from "../ui/direction";
import { asSent, blankValues } from "../ui/form/draft";
import { FieldsForm } from "../ui/form/FieldsForm";
import { useIsUploading } from "../ui/form/FileField";
import { confirmReadable } from "../ui/unreadable";
import { optionLabel } from "./cards";
import type { Draft } from "./drafts";

const SHORTCUT_KEYS = 9;

interface Props {
  asked: { options?: Json[] | null; fields?: Field[] | null; enough?: string | null };
  initial?: Draft;
  onEdit?: (typed: Pick<Draft, "text" | "edits">) => void;
  onAnswer: (value: Json) => void;
  faults?: Fault[];
  disabled?: boolean;
  /** Shows the digit that presses each button. */
  shortcuts?: boolean;
  /** Goes just above the buttons. */
  children?: ReactNode;
}

/** The four ways to answer: a choice, yes or no, free text, or fields with or without a choice. */
export function AnswerForm({
  asked: { options, fields, enough },
  initial,
  onEdit,
  onAnswer,
  faults,
  disabled,
  shortcuts,
  children,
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
  const blocked = useIsUploading() || disabled;
  const form = useRef<HTMLDivElement>(null);
  const send = (answer: Json) => confirmReadable(form.current) && onAnswer(answer);
  const isText = !fields && !options?.length;
  const keyOf = (index: number) => (shortcuts && index < SHORTCUT_KEYS ? String(index + 1) : undefined);
  return (
    <Stack gap="sm" ref={form}>
      {fields && <FieldsForm fields={fields} value={values} onChange={fill} faults={faults} />}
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
      {children}
      <Group gap="xs" className="answers">
        {options?.map((option, index) => (
          <Button
            key={index}
            variant={index ? "default" : "filled"}
            disabled={blocked}
            aria-keyshortcuts={keyOf(index)}
            onClick={() => send(fields ? { ...asSent(values), choice: option } : option)}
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
      </Group>
    </Stack>
  );
}
