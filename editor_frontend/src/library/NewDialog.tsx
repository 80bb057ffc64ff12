import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import type { Json } from "../api/json";
import { FormDialog } from "../ui/FormDialog";
import { createNamed } from "./creation";

interface Props {
  kind: "flow" | "agent" | "team";
  example: string;
  blank: (id: string, name: string) => Json;
  onClose: () => void;
}

export function NewDialog({ kind, example, blank, onClose }: Props) {
  const [name, setName] = useInputState("");
  const [, navigate] = useLocation();
  const create = useMutation({
    mutationFn: () => createNamed(`${kind}s/`, name.trim(), (id, named) => ({ definition: blank(id, named) })),
    onSuccess: ({ id }) => navigate(`/${kind}s/${id}/`),
  });
  return (
    <FormDialog title={`New ${kind}`} action="Create" ready={!!name.trim()} mutation={create} onClose={onClose}>
      <TextInput label="Name" placeholder={example} data-autofocus maxLength={200} value={name} onChange={setName} />
    </FormDialog>
  );
}
