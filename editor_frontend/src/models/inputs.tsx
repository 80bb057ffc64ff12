// Inputs that agents, teams and messages to them share.
import { Alert, Anchor, Autocomplete, MultiSelect, type MultiSelectProps } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useMay } from "../api/people";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { useToolsByName } from "../tools/queries";
import { ConnectionSelect } from "../connections/ConnectionSelect";
import { connectionsQuery } from "../connections/queries";
import { Choose } from "../ui/Choose";
import type { Binding } from "./binding";

const MODEL_KINDS = ["anthropic", "openai", "openai-compatible"];
export const DELEGATE = "delegate";

export function useModelConnections() {
  return useQuery({
    ...connectionsQuery,
    select: (all) => all.filter(({ kind }) => MODEL_KINDS.includes(kind)).map(({ name }) => name),
  }).data;
}

export function NoProvider() {
  const connections = useMay().admin ? (
    <Anchor href="/connections/" target="_blank" inherit underline="always">
      Connections
    </Anchor>
  ) : (
    "Connections"
  );
  return (
    <Alert color="yellow" role="note">
      No AI provider is set up yet. An admin can add Anthropic, OpenAI or your own model server under {connections}.
    </Alert>
  );
}

/** With `unchanged`, either may be left as that says. */
export function ModelInputs({ form, unchanged }: { form: Binding; unchanged?: string }) {
  const connections = useModelConnections();
  const chosen = form.textOf("connection");
  // Where there is only one provider, that is the one that stays.
  const connection = chosen ?? (unchanged && connections?.length === 1 ? connections[0] : undefined) ?? "";
  const offered = useGet<Schemas["OfferedModels"]>(
    ["offered-models", connection],
    `connections/${encodeURIComponent(connection)}/models/`,
    { enabled: useMay().author && !!connections?.includes(connection), staleTime: 300_000, retry: false },
  );
  const model = form.choice("model");
  return (
    <>
      <ConnectionSelect label="Provider" kinds={MODEL_KINDS} none={unchanged} {...form.choice("connection")} />
      <Autocomplete
        label="Model"
        placeholder={unchanged && !chosen ? unchanged : "Pick one, or type its name"}
        description={offered.error && `Its models could not be listed. ${offered.error.message}`}
        data={[...new Set(offered.data?.names)]}
        limit={200}
        value={model.value ?? ""}
        error={model.error}
        onChange={(name) => model.onChange(name || undefined)}
      />
    </>
  );
}

export function ThinkingInputs({ form, usual }: { form: Binding; usual: string }) {
  return (
    <>
      <Choose
        label="How hard it thinks"
        choices={[
          [undefined, usual],
          ["none", "Not at all"],
          ["minimal", "Barely"],
          ["low", "A little"],
          ["medium", "Moderately"],
          ["high", "Hard"],
          ["xhigh", "Very hard"],
          ["max", "As hard as it can"],
        ]}
        {...form.choice("effort")}
      />
      <Choose
        label="Speed of service"
        choices={[
          [undefined, usual],
          ["auto", "As the provider's account is set"],
          ["default", "Standard"],
          ["flex", "Slower and cheaper"],
          ["priority", "Faster and dearer"],
        ]}
        {...form.choice("serviceTier")}
      />
    </>
  );
}

/** Offers every tool, or those `among`. */
export function ToolsInput({ among, ...input }: MultiSelectProps & { among?: string[]; value: string[] }) {
  const titles = new Map(Array.from(useToolsByName(), ([name, { title }]) => [name, title]));
  titles.set(DELEGATE, "Pass work to a team member");
  const names = new Set([...(among ?? titles.keys()), ...input.value]);
  return (
    <MultiSelect
      {...input}
      searchable
      hidePickedOptions
      limit={200}
      nothingFoundMessage="No other tool"
      data={[...names].map((name) => ({ value: name, label: titles.get(name) ?? name }))}
    />
  );
}
