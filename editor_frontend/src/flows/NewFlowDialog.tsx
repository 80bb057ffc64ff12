import { TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, ApiError } from "../api/client";
import type { SavedVersion } from "../api/schema";
import { blankFlow } from "../flow/blank";
import { FormDialog } from "../ui/FormDialog";
import { flowIdFor } from "./flowId";

const ATTEMPTS = 4;

async function createFlow(name: string, attempt = 0): Promise<SavedVersion> {
  try {
    return await api.post("flows/", { definition: blankFlow(flowIdFor(name, attempt), name) });
  } catch (error) {
    if (error instanceof ApiError && error.status === 409 && attempt < ATTEMPTS) return createFlow(name, attempt + 1);
    throw error;
  }
}

export function NewFlowDialog({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const [, navigate] = useLocation();
  const create = useMutation({
    mutationFn: () => createFlow(name.trim()),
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
