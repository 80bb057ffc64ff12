import { Badge, Button, Code, Group, PasswordInput, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../api/client";
import type { Schemas } from "../../api/schema";
import { plural } from "../../flow/format";
import { FormDialog } from "../../ui/FormDialog";
import { Section } from "../../ui/Page";
import { SecondaryButton } from "../../ui/buttons";
import { Note } from "../../ui/text";
import { SecretDialog } from "../ShownOnce";

type Setup = Schemas["TotpSetup"];
type Codes = Schemas["RecoveryCodes"];

const OPERATIONS = {
  setup: { title: "Turn on two-step login", action: "Continue" },
  "recovery-codes": { title: "Replace your recovery codes", action: "Replace them" },
  deactivate: { title: "Turn off two-step login", action: "Turn it off" },
};
type Operation = keyof typeof OPERATIONS;

export function TwoStep({ security, onChange }: { security: Schemas["OwnSecurity"]; onChange: () => void }) {
  // Each operation asks for the password first. The reply may then be a set-up to scan, or codes to keep.
  const [stage, setStage] = useState<Operation | Setup | Codes | null>(null);
  const advance = (next: Setup | Codes | null) => {
    setStage(next);
    onChange();
  };
  const close = () => setStage(null);
  const { hasTotp, recoveryCodesLeft } = security;
  return (
    <Section title="Two-step login" aside={<Badge color={hasTotp ? "teal" : "gray"}>{hasTotp ? "On" : "Off"}</Badge>}>
      <Stack gap="sm" align="flex-start">
        <Note>
          {hasTotp
            ? `Each login asks for a code from your app. You have ${plural(recoveryCodesLeft, "recovery code")} left.`
            : "With a code from an app on your phone, a stolen password is not enough to act in your name."}
        </Note>
        {hasTotp ? (
          <Group gap="xs">
            <SecondaryButton onClick={() => setStage("recovery-codes")}>New recovery codes</SecondaryButton>
            <SecondaryButton onClick={() => setStage("deactivate")}>Turn off</SecondaryButton>
          </Group>
        ) : (
          <Button onClick={() => setStage("setup")}>Turn on</Button>
        )}
      </Stack>
      {typeof stage === "string" ? (
        <AskPassword operation={stage} onDone={advance} onClose={close} />
      ) : stage && "ticket" in stage ? (
        <Scan setup={stage} onDone={advance} onClose={close} />
      ) : (
        stage && (
          <SecretDialog title="Your recovery codes" value={stage.codes.join("\n")} onClose={close}>
            Without your phone, each of these logs you in once. Keep them somewhere safe, away from it.
          </SecretDialog>
        )
      )}
    </Section>
  );
}

interface StageProps {
  onDone: (next: Setup | Codes | null) => void;
  onClose: () => void;
}

function AskPassword({ operation, onDone, onClose }: StageProps & { operation: Operation }) {
  const [password, setPassword] = useInputState("");
  const submit = useMutation({
    mutationFn: () => api.post<Setup | Codes | null>(`me/totp/${operation}/`, { password }),
    onSuccess: onDone,
    gcTime: 0,
  });
  return (
    <FormDialog
      {...OPERATIONS[operation]}
      danger={operation === "deactivate"}
      ready={!!password}
      mutation={submit}
      onClose={onClose}
    >
      <PasswordInput
        label="Your password"
        autoComplete="current-password"
        data-autofocus
        value={password}
        onChange={setPassword}
      />
    </FormDialog>
  );
}

function Scan({ setup, onDone, onClose }: StageProps & { setup: Setup }) {
  const [code, setCode] = useInputState("");
  const activate = useMutation({
    mutationFn: () => api.post<Codes>("me/totp/activate/", { ticket: setup.ticket, code }),
    onSuccess: onDone,
    gcTime: 0,
  });
  return (
    <FormDialog
      title="Scan this with your authenticator app"
      action="Turn it on"
      ready={!!code.trim()}
      mutation={activate}
      onClose={onClose}
    >
      <img
        src={`data:image/svg+xml,${encodeURIComponent(setup.qrCode)}`}
        alt="The key below, as a QR code"
        width={200}
        height={200}
        style={{ background: "white", borderRadius: 8, alignSelf: "center" }}
      />
      <Text size="sm">
        Or type this key into the app:{" "}
        <Code style={{ overflowWrap: "anywhere", userSelect: "all" }}>{setup.secret}</Code>
      </Text>
      <TextInput
        label="The code that the app shows"
        autoComplete="one-time-code"
        inputMode="numeric"
        data-autofocus
        value={code}
        onChange={setCode}
      />
    </FormDialog>
  );
}
