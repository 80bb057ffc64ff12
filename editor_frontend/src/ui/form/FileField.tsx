import { CloseButton, Group, Input, Text } from "@mantine/core";
import { useCallbackRef } from "@mantine/hooks";
import { useIsMutating, useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { use, useEffect, useId, useRef } from "react";
import { flushSync } from "react-dom";
import { api } from "../../api/client";
import type { StoredFile } from "../../api/schema";
import { FileLink } from "../FileLink";
import { SecondaryButton } from "../buttons";
import { randomKey } from "./sendingKey";
import { VisitorFiles } from "./visitor";

const UPLOADS = { mutationKey: ["upload"] };

/** A form must not be sent while one of its files is still on its way. */
export const useIsUploading = () => useIsMutating(UPLOADS) > 0;

/** For a field whose value is picked, not typed: a file's id or a person's name. */
export interface PickerProps {
  label: string;
  description?: string | null;
  required?: boolean;
  error?: string;
  value: string | null;
  onChange: (value: string | null) => void;
}

export function FileField({ value, onChange, error, ...frame }: PickerProps) {
  const id = useId();
  const picker = useRef<HTMLInputElement>(null);
  const waiting = use(VisitorFiles);
  const request = useRef<AbortController>(null);
  useEffect(() => () => request.current?.abort(), []); // its row was removed, or the form was closed
  // `onChange` builds on the form as last rendered, so it must be the newest, and be rendered before the next upload ends.
  const attach = useCallbackRef((fileId: string) => flushSync(() => onChange(fileId)));
  const upload = useMutation({
    ...UPLOADS,
    mutationFn: async (file: File) => {
      if (waiting) {
        const key = randomKey();
        waiting.set(key, file);
        return key;
      }
      const form = new FormData();
      form.set("file", file);
      request.current = new AbortController();
      return (await api.post<StoredFile>("files/", form, { signal: request.current.signal })).id;
    },
  });
  const action = value ? "Replace" : "Choose a file";
  return (
    <Input.Wrapper {...frame} id={id} error={upload.error?.message ?? error}>
      <input
        id={id}
        ref={picker}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.[0]) upload.mutate(currentTarget.files[0], { onSuccess: attach });
          currentTarget.value = "";
        }}
      />
      <Group gap="xs" my={4}>
        <SecondaryButton
          leftSection={<Upload size={16} />}
          loading={upload.isPending}
          aria-label={`${action}: ${frame.label}`}
          onClick={() => picker.current?.click()}
        >
          {action}
        </SecondaryButton>
        {value && (
          <>
            <Text size="sm">{waiting?.get(value)?.name ?? <FileLink id={value} />}</Text>
            <CloseButton aria-label={`Remove ${frame.label}`} onClick={() => onChange(null)} />
          </>
        )}
      </Group>
    </Input.Wrapper>
  );
}
