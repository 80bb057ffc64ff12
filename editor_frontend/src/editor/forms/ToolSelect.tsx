import { Select, type SelectProps, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { memo, useState } from "react";
import { connectionsQuery } from "../../connections/queries";
import { same } from "../../flow/tree";
import { humanize } from "../../flow/format";
import { Subheading } from "../../ui/text";
import { useStable } from "../../ui/useStable";
import { type Tool, giverOf, toolsMatching, toolsThrough } from "../../tools/catalog";

interface Props extends Omit<SelectProps, "value" | "onChange" | "data"> {
  tools: Tool[];
  value: string | undefined;
  /** With `input` if the tool was found by a connection's name. */
  onChange: (name: string, input?: Record<string, string>) => void;
}

const MOST_SHOWN = 100;
/** The built-in families of tools, by the start of their names, in the order in which they are offered. */
const GROUPS: Record<string, string[]> = {
  Values: ["data", "decision", "number"],
  Tables: ["rows"],
  Messages: ["email", "chat"],
  People: ["person"],
  "Other systems": ["http", "sql", "script", "git"],
  Files: ["table", "document"],
  Lists: ["list"],
  Dates: ["date"],
  Text: ["text"],
};
const ORDER = Object.keys(GROUPS);

function groupOf(tool: Tool): string {
  const family = tool.name.split(".")[0] ?? "";
  const giver = giverOf(tool);
  return giver ? `From ${giver}` : (ORDER.find((group) => GROUPS[group]?.includes(family)) ?? humanize(family));
}

const rankOf = (tool: Tool) => (ORDER.includes(groupOf(tool)) ? ORDER.indexOf(groupOf(tool)) : ORDER.length);

function grouped(tools: Tool[]) {
  return [...new Set(tools.map(groupOf))].map((group) => ({
    group,
    items: tools.filter((tool) => groupOf(tool) === group).map(({ name, title }) => ({ value: name, label: title })),
  }));
}

const ToolList = memo(function ToolList({ tools, value, onChange, ...input }: Props) {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const ranked = tools.toSorted((tool, other) => rankOf(tool) - rankOf(other));
  const gone = value === undefined || byName.has(value) ? [] : [{ value, label: value }];
  const [search, setSearch] = useState(() => byName.get(value ?? "")?.title ?? "");
  const connections = useQuery(connectionsQuery).data ?? [];
  const connected = new Map(
    toolsThrough(tools, connections).map((connectedTool) => [
      `${connectedTool.tool.name}\n${connectedTool.connection}`,
      connectedTool,
    ]),
  );
  const connectedMatching = (words: string) => ({
    group: "Connections",
    items: [...connected]
      .filter(([, connectedTool]) => connectedTool.connection.toLowerCase().includes(words))
      .map(([id, connectedTool]) => ({ value: id, label: connectedTool.title })),
  });
  const found = (words: string) => [
    ...grouped(toolsMatching(ranked, words).slice(0, MOST_SHOWN)),
    ...(words ? [connectedMatching(words)] : []),
  ];
  const choose = (id: string) => {
    const connectedTool = connected.get(id);
    const name = connectedTool?.tool.name ?? id;
    // The box would keep what was typed if the tool stays the same.
    setSearch(byName.get(name)?.title ?? name);
    if (id !== value) onChange(name, connectedTool && { [connectedTool.key]: connectedTool.connection });
  };
  return (
    <Select
      {...input}
      searchable
      openOnFocus={false}
      allowDeselect={false}
      withCheckIcon={false}
      selectFirstOptionOnChange
      maxDropdownHeight={380}
      comboboxProps={{ shadow: "md" }}
      placeholder="Search, or choose"
      nothingFoundMessage="No tool does that"
      data={[...gone, ...grouped(tools), connectedMatching("")]}
      filter={({ search }) => found(search.trim().toLowerCase())}
      renderOption={({ option }) => (
        <div>
          <Subheading lh={1.35}>{option.label}</Subheading>
          {byName.get(option.value)?.description !== option.label && (
            <Text size="xs" opacity={0.8} lineClamp={1}>
              {byName.get(option.value)?.description}
            </Text>
          )}
        </div>
      )}
      value={value ?? null}
      searchValue={search}
      onSearchChange={setSearch}
      onFocus={(event) => event.currentTarget.select()}
      onChange={(id) => id && choose(id)}
    />
  );
}, same);

/** It holds every tool, which is too much to draw again for each letter typed elsewhere in the form. */
export function ToolSelect({ onChange, ...props }: Props) {
  return <ToolList {...props} onChange={useStable(onChange)} />;
}
