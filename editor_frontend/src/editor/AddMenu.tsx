import { Alert, Combobox, FocusTrap, Group, Paper, Portal, ScrollArea, ThemeIcon, useCombobox } from "@mantine/core";
import { useClickOutside, useInputState } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { ClipboardPaste } from "lucide-react";
import { useState } from "react";
import { KindIcon } from "../canvas/KindIcon";
import { KIND_LOOKS } from "../canvas/kinds";
import { connectionsQuery } from "../connections/queries";
import { newStep, newTask } from "../flow/blank";
import { CHANGE_VALUE, KIND_TITLES, type Kind, type Spot } from "../flow/model";
import { TASK_TITLE } from "../flow/questions";
import { giverOf, toolsMatching, toolsThrough, useTools } from "../tools/catalog";
import { Caption, Subheading } from "../ui/text";
import classes from "./editor.module.css";
import type { Commands } from "./useCommands";
import { SelectFirst } from "./values/SelectFirst";
import listed from "./values/values.module.css";

export interface Adding {
  links: Spot[];
  anchor: HTMLElement;
}

interface Entry {
  kind?: Kind;
  title: string;
  about: string;
  choose: () => void;
}

const [WIDTH, HEIGHT, EDGE] = [340, 600, 12];
const NOTE_HEIGHT = 110;
const MOST_TOOLS = 30;
const ORDER: Kind[] = [
  "checkpoint",
  "branch",
  "tool",
  "wait",
  "map",
  "loop",
  "parallel",
  "subflow",
  "agent",
  "team",
  "done",
];

export function AddMenu({ links, anchor, commands, onClose }: Adding & { commands: Commands; onClose: () => void }) {
  const [search, setSearch] = useInputState("");
  const combobox = useCombobox({ opened: true });
  const tools = useTools();
  const connections = useQuery(connectionsQuery).data ?? [];
  // The canvas stops mouse and touch events from bubbling, so pointer events detect a press outside.
  const ref = useClickOutside<HTMLDivElement>(onClose, ["pointerdown"]);
  const [place] = useState(() => {
    const { left, right, top } = anchor.getBoundingClientRect();
    const beside = right + EDGE + WIDTH < innerWidth ? right + EDGE : left - EDGE - WIDTH;
    return {
      left: Math.max(EDGE, beside),
      top: Math.max(EDGE, Math.min(top - 60, innerHeight - HEIGHT - EDGE)),
      width: WIDTH,
    };
  });

  const words = search.trim().toLowerCase();
  const pasting = commands.pasting(links);
  const refusal = pasting && "refusal" in pasting && pasting.refusal;
  const kinds = ORDER.map((kind): Entry => ({
    kind,
    title: KIND_TITLES[kind],
    about: KIND_LOOKS[kind].about,
    choose: () => commands.insert(links, newStep(kind)),
  }));
  const task: Entry = {
    kind: "checkpoint",
    title: TASK_TITLE,
    about: "Wait until someone says that it is done",
    choose: () => commands.insert(links, newTask()),
  };
  const named = (
    words ? toolsMatching(tools, words).slice(0, MOST_TOOLS) : tools.filter(({ name }) => name === CHANGE_VALUE)
  ).map((tool): Entry => ({
    kind: "tool",
    title: tool.title,
    about: [giverOf(tool), tool.description].filter(Boolean).join(": "),
    choose: () => commands.insert(links, newStep("tool", { tool: tool.name, label: tool.title })),
  }));
  const has = (text: string) => text.toLowerCase().includes(words);
  const found = words ? connections.filter(({ name }) => has(name)).slice(0, MOST_TOOLS) : [];
  const connected = toolsThrough(tools, found).map(({ tool, title, connection, key }): Entry => ({
    kind: "tool",
    title,
    about: tool.description,
    choose: () =>
      commands.insert(links, newStep("tool", { tool: tool.name, label: tool.title, input: { [key]: connection } })),
  }));
  const all: Entry[] = [
    ...(pasting && "paste" in pasting ? [{ title: pasting.words, about: "", choose: pasting.paste }] : []),
    ...kinds.flatMap((entry) => (entry.kind === "checkpoint" ? [entry, task] : entry)),
    ...named,
    ...connected,
  ];
  const entries = [
    ...new Set([...all.filter(({ title }) => has(title)), ...all.filter(({ about }) => has(about)), ...named]),
  ];

  return (
    <Portal>
      <FocusTrap innerRef={ref}>
        <Paper
          role="dialog"
          aria-label="Add a step"
          className={classes.menu}
          style={place}
          withBorder
          shadow="lg"
          onKeyDown={(event) => {
            if (event.key !== "Escape") return;
            onClose();
            anchor.focus();
          }}
        >
          <Combobox store={combobox}>
            <Combobox.Search
              data-autofocus
              aria-label="Find a kind of step"
              placeholder="What should happen here?"
              value={search}
              onChange={setSearch}
            />
            {refusal && (
              <Alert color="yellow" p="xs" m={4}>
                {refusal}
              </Alert>
            )}
            <ScrollArea.Autosize
              mah={`calc(min(${HEIGHT - 40}px, 100dvh - 80px) - ${refusal ? NOTE_HEIGHT : 0}px)`}
              scrollbars="y"
            >
              <Combobox.Options aria-label="Kinds of step">
                {entries.map(({ kind, title, about, choose }, index) => (
                  <Combobox.Option
                    key={index}
                    value={String(index)}
                    className={listed.option}
                    onClick={() => {
                      onClose();
                      choose();
                    }}
                  >
                    <Group gap="xs" wrap="nowrap">
                      {kind ? (
                        <KindIcon kind={kind} size={32} />
                      ) : (
                        <ThemeIcon size={32} variant="default">
                          <ClipboardPaste size={16} />
                        </ThemeIcon>
                      )}
                      <div>
                        <Subheading lh={1.35}>{title}</Subheading>
                        <Caption lineClamp={2}>{about}</Caption>
                      </div>
                    </Group>
                  </Combobox.Option>
                ))}
                {entries.length === 0 && <Combobox.Empty>No step does that</Combobox.Empty>}
              </Combobox.Options>
              <SelectFirst store={combobox} listed={`${words} ${entries.length}`} />
            </ScrollArea.Autosize>
          </Combobox>
        </Paper>
      </FocusTrap>
    </Portal>
  );
}
