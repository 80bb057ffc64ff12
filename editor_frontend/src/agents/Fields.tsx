import { Fieldset, Stack } from "@mantine/core";
import type { Json, JsonObject } from "../api/json";
import type { Fault } from "../api/language";
import { AgentFields } from "./AgentFields";
import { bind } from "../models/binding";
import type { Kind } from "./kinds";
import { TeamFields } from "./TeamFields";

interface Props {
  kind: Kind;
  definition: Json;
  faults?: Fault[];
  /** Without it, the form is only for reading. */
  onChange?: (definition: JsonObject) => void;
}

export function Fields({ kind, definition, faults = [], onChange }: Props) {
  const form = bind(definition, faults, (next) => onChange?.(next));
  return (
    <Fieldset variant="unstyled" disabled={!onChange} miw={0}>
      <Stack>{kind === "team" ? <TeamFields form={form} /> : <AgentFields form={form} />}</Stack>
    </Fieldset>
  );
}
