import { TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { blankFlow } from "../flow/blank";
import { FormDialog } from "../ui/FormDialog";
import { createNamed } from "./creation";

export function NewFlowDialog({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const [, navigate] = useLocation();
  const create = useMutation({
    mutationFn: () => createNamed("flows/", name.trim(), blankFlow),
    onSuccess: ({ id }) => navigate(`/flows/${id}/`),
  });
  return (
    <FormDialog title="New flow" action="Create" ready={!!name.trim()} mutation={create} onClose={onClose}>
      <TextInput
        label="Name"
        placeholder="Travel request"
        data-autofocus
        maxLength={200}
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
