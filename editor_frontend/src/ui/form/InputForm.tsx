import { Button, Stack } from "@mantine/core";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { isObject, type JsonObject } from "../../api/json";
import type { Fault, Field } from "../../api/language";
import { Note } from "../text";
import { confirmReadable } from "../unreadable";
import { asSent, blankValues } from "./draft";
import { FieldsForm } from "./FieldsForm";
import { useIsUploading } from "./FileField";
import { freeDraft, freeValue, type FreeDraft } from "./freeValue";
import { FreeValueInput } from "./FreeValueInput";
import { draftSource, useFormCheck } from "./useFormCheck";

interface Props {
  /** A flow that declares none takes any named values. */
  fields: Field[] | null | undefined;
  initial?: JsonObject;
  /** The path that checks it while it is typed. Only the editor leaves it out. */
  checkAt?: string;
  onEdit?: (input: JsonObject) => void;
  action: string;
  pending: boolean;
  faults: Fault[];
  onSubmit: (input: JsonObject) => void;
  /** Goes just above the button. */
  children?: ReactNode;
}

/** A flow's input, for a real run or a test. */
export function InputForm({ fields, initial, checkAt, onEdit, action, pending, faults, onSubmit, children }: Props) {
  const [typed, setTyped] = useState(initial ?? {});
  const [free, setFree] = useState<FreeDraft>(() => ({ ...freeDraft(initial ?? {}), fixedKind: true }));
  const uploading = useIsUploading();
  const form = useRef<HTMLFormElement>(null);
  const input = fields ? { ...blankValues(fields), ...typed } : freeValue(free);
  const source = checkAt ? { path: checkAt } : draftSource(fields ?? []);
  const rules = useFormCheck(fields ?? [], isObject(input) ? input : {}, source);
  const firstFault = faults[0];

  useEffect(() => {
    if (firstFault) form.current?.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }, [firstFault]);

  return (
    <form
      ref={form}
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        if (isObject(input) && confirmReadable(form.current)) onSubmit(asSent(input));
      }}
    >
      <Stack>
        {!fields && <FreeValueInput label="the details" draft={free} onChange={setFree} />}
        {fields?.length === 0 && <Note>There is nothing to fill in.</Note>}
        {!!fields?.length && isObject(input) && (
          <FieldsForm
            fields={fields}
            value={input}
            onChange={(next) => {
              setTyped(next);
              onEdit?.(next);
            }}
            faults={faults}
            rules={rules}
          />
        )}
        {children}
        <Button type="submit" loading={pending} disabled={uploading || !isObject(input)}>
          {action}
        </Button>
      </Stack>
    </form>
  );
}
