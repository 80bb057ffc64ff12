import { Alert, Checkbox, Code, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { ChevronDown, KeyRound } from "lucide-react";
import { useState } from "react";
import { api, faultsOf } from "../api/client";
import type { Schema } from "../tools/catalog";
import { changesToSend } from "../ui/changes";
import { messageAt } from "../ui/form/draft";
import { FileField, useIsUploading } from "../ui/form/FileField";
import { FormDialog } from "../ui/FormDialog";
import { notifyDone } from "../ui/notify";
import { QuietButton } from "../ui/buttons";
import {
  type Entries,
  hasShortSecret,
  isMoved,
  MIN_HIDDEN_LENGTH,
  secretsToSend,
  settingsToSend,
  shownFields,
} from "./entries";
import { EntryInput } from "./EntryInput";
import { type Connection, type Kind, pathOf, refreshConnections } from "./queries";

interface Props {
  kind: Kind;
  /** Without one, it adds a connection. */
  connection?: Connection;
  secretsOnly?: boolean;
  onClose: () => void;
}

export function ConnectionDialog({ kind, connection, secretsOnly, onClose }: Props) {
  const [before] = useState((connection?.settings ?? {}) as Entries);
  const kept = connection?.filled ?? [];
  const [name, setName] = useInputState(connection?.name ?? "");
  const [settings, setSettings] = useState(before);
  const [secrets, setSecrets] = useState<Entries>({});
  const [pasted, setPasted] = useInputState("");
  const [file, setFile] = useState<string | null>(null);
  const [wantsMore, setWantsMore] = useState(false);
  const isUploading = useIsUploading();
  const save = useMutation({
    mutationFn: async () => {
      const body = {
        secrets: secretsToSend(kind, settings, secrets, kept),
        description: pasted.trim() && !file ? pasted : undefined,
        descriptionFile: file,
      };
      const sent = (entries: Entries) => ({ settings: settingsToSend(kind, entries) });
      if (!connection) return api.post("connections/", { ...body, ...sent(settings), name, kind: kind.name });
      const current = (await api.get<Connection>(pathOf(name))).settings as Entries;
      return api.patch(pathOf(name), { ...body, ...changesToSend(sent(before), sent(settings), sent(current)) });
    },
    onSuccess: async () => {
      await refreshConnections();
      notifyDone(connection ? "The change is saved." : `“${name.trim()}” is added. Test it to see that it works.`);
      onClose();
    },
  });

  const faults = faultsOf(save.error);
  const moved = kept.length > 0 && isMoved(kind, before, settingsToSend(kind, settings));
  const settingFields = secretsOnly ? [] : shownFields(kind, kind.settingsSchema, settings);
  const secretFields = shownFields(kind, kind.secretsSchema, settings);
  const isRare = ([key, field]: [string, Schema]) => field.rare && !(key in before) && !kept.includes(key);
  const errorAt = (at: string) => faults.find((fault) => `${fault.at}/`.startsWith(`${at}/`))?.message;

  const setting = ([key, field]: [string, Schema]) => (
    <EntryInput
      key={key}
      field={field}
      required={kind.settingsSchema.required?.includes(key)}
      error={errorAt(`/settings/${key}`)}
      value={settings[key]}
      onChange={(value) => setSettings({ ...settings, [key]: value })}
    />
  );
  const secret = ([key, field]: [string, Schema]) => {
    const [isKept, isNeeded] = [kept.includes(key), kind.secretsSchema.required?.includes(key)];
    const note = moved ? "Enter this again." : "Saved. What you enter here replaces all of it.";
    return (
      <Stack key={key} gap={6}>
        {secrets[key] !== null && (
          <EntryInput
            field={field}
            isSecret
            note={isKept ? note : undefined}
            required={isNeeded && (!isKept || moved)}
            error={errorAt(`/secrets/${key}`)}
            value={secrets[key]}
            onChange={(value) => setSecrets({ ...secrets, [key]: value })}
          />
        )}
        {isKept && !isNeeded && (
          <Checkbox
            size="xs"
            label={`Remove what is saved as “${field.title ?? key}”`}
            checked={secrets[key] === null}
            onChange={(event) => setSecrets({ ...secrets, [key]: event.currentTarget.checked ? null : undefined })}
          />
        )}
      </Stack>
    );
  };
  const more = [...settingFields.filter(isRare).map(setting), ...secretFields.filter(isRare).map(secret)];

  return (
    <FormDialog
      title={connection ? `${secretsOnly ? "Replace the secrets of" : "Change"} ${name}` : kind.title}
      action={connection ? "Save" : "Add"}
      size="lg"
      ready={!isUploading}
      mutation={save}
      onClose={onClose}
    >
      {!connection && (
        <TextInput
          label="Name"
          description="Flows and agents use it by this name, so it cannot be changed later."
          required
          withAsterisk={false}
          data-autofocus
          autoComplete="off"
          error={messageAt(faults, "/name")}
          value={name}
          onChange={setName}
        />
      )}
      {settingFields.filter((field) => !isRare(field)).map(setting)}
      {settings.signIn === "oauth-code" && !secretsOnly && (
        <Text size="sm">
          Give the service this redirect address: <Code>{location.origin}/connections/</Code>
        </Text>
      )}
      {kind.takesDescription && !secretsOnly && (
        <>
          <FileField
            label="Description file"
            description={connection ? "Only to replace the one that it has." : "OpenAPI 3, as JSON or YAML."}
            value={file}
            onChange={setFile}
          />
          {!file && (
            <Textarea
              label="Or paste the description"
              autosize={false}
              rows={2}
              spellCheck={false}
              value={pasted}
              onChange={setPasted}
            />
          )}
        </>
      )}
      {moved && (
        <Alert color="yellow" icon={<KeyRound size={18} />}>
          This changes where or how the secrets are sent, so they must be entered again.
        </Alert>
      )}
      {secretFields.filter((field) => !isRare(field)).map(secret)}
      {hasShortSecret(secrets) && (
        <Alert color="yellow" role="status">
          A secret under {MIN_HIDDEN_LENGTH} characters is not hidden inside a longer text or a number.
        </Alert>
      )}
      {wantsMore
        ? more
        : more.length > 0 && (
            <QuietButton w="fit-content" leftSection={<ChevronDown size={14} />} onClick={() => setWantsMore(true)}>
              More settings
            </QuietButton>
          )}
    </FormDialog>
  );
}
