import { Button, Group, NativeSelect, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api } from "../../api/client";
import { invalidate } from "../../api/queries";
import type { CreatedToken } from "../../api/schema";
import { submitting } from "../../ui/FormDialog";
import { Failure } from "../../ui/States";
import { Note } from "../../ui/text";
import { ShownOnce } from "../ShownOnce";
import { TokenTable } from "../TokenTable";

const LIFETIMES = [
  { value: "7", label: "In a week" },
  { value: "30", label: "In 30 days" },
  { value: "90", label: "In 90 days" },
  { value: "365", label: "In a year" },
  { value: "", label: "Never" },
];

export function OwnTokens() {
  const [name, setName] = useInputState("");
  const [days, setDays] = useInputState("90");
  const create = useMutation({
    mutationFn: () => api.post<CreatedToken>("tokens/", { name: name.trim(), expiresInDays: Number(days) || null }),
    onSuccess: () => {
      setName("");
      return invalidate(["tokens"]);
    },
    gcTime: 0,
  });
  return (
    <Stack gap="sm">
      <Note>A token lets another program do all that you may do here. Keep it as safe as your password.</Note>
      <form onSubmit={submitting(() => create.mutate())}>
        <Group align="flex-end" gap="xs">
          <TextInput
            label="What is it for?"
            placeholder="Accounting system"
            flex="1 1 200px"
            value={name}
            onChange={setName}
          />
          <NativeSelect label="Expires" data={LIFETIMES} value={days} onChange={setDays} />
          <Button type="submit" disabled={!name.trim()} loading={create.isPending}>
            Create token
          </Button>
        </Group>
      </form>
      <Failure error={create.error} />
      {create.data && <ShownOnce value={create.data.token} />}
      <TokenTable onRevoked={create.reset} />
    </Stack>
  );
}
