import { ActionIcon, Badge, Button, Group, Text, Title } from "@mantine/core";
import { FlaskConical, History, Play, Redo2, Settings2, Sparkles, Undo2, Zap } from "lucide-react";
import { Link } from "wouter";
import type { FlowDetail } from "../api/schema";
import { useEditor } from "./context";
import classes from "./editor.module.css";
import { SaveButton } from "./saving/SaveButton";
import type { DraftState } from "./saving/useDraft";
import type { Panel } from "./useNavigation";

interface Props {
  detail: FlowDetail;
  draft: DraftState;
  readOnly: boolean;
  panel: Panel;
  isSaving: boolean;
  onPanel: (panel: Panel) => void;
  onSave: (note?: string) => void;
  onPublish: () => void;
  onProblems: () => void;
}

const PANELS = [
  { panel: "describe", label: "Describe", icon: Sparkles },
  { panel: "settings", label: "Settings", icon: Settings2 },
  { panel: "triggers", label: "Triggers", icon: Zap },
  { panel: "versions", label: "Versions", icon: History },
  { panel: "test", label: "Test", icon: FlaskConical },
] as const;

export function Header({ detail, draft, readOnly, panel, isSaving, onPanel, onSave, onPublish, onProblems }: Props) {
  const errors = useEditor().problems.filter((problem) => problem.severity === "error").length;
  const { publishedVersion } = detail;
  const { base, isDirty } = draft;
  const isLive = publishedVersion === base.version;
  const published =
    publishedVersion === null ? "Not published" : isLive ? "Published" : `Version ${publishedVersion} is published`;
  return (
    <div className={classes.header}>
      <div className={classes.heading}>
        <Title order={1} fz="md" lineClamp={1}>
          {draft.flow.name ?? detail.name}
        </Title>
        <Text size="xs" c="dimmed" role="status">
          Version {base.version} · {published}
          {isDirty && " · Unsaved changes"}
        </Text>
      </div>
      {errors > 0 && (
        <Button variant="light" color="red" size="compact-sm" onClick={onProblems}>
          {errors} to fix
        </Button>
      )}
      {readOnly && <Badge color="gray">Read only</Badge>}
      {!readOnly && (
        <Group gap={2} wrap="nowrap">
          <ActionIcon
            variant="subtle"
            color="gray"
            size="lg"
            className={classes.quiet}
            aria-label="Undo"
            title="Undo (Ctrl+Z)"
            disabled={!draft.undo}
            onClick={draft.undo}
          >
            <Undo2 size={18} />
          </ActionIcon>
          <ActionIcon
            variant="subtle"
            color="gray"
            size="lg"
            className={classes.quiet}
            aria-label="Redo"
            title="Redo (Ctrl+Shift+Z)"
            disabled={!draft.redo}
            onClick={draft.redo}
          >
            <Redo2 size={18} />
          </ActionIcon>
        </Group>
      )}
      <Group gap={2}>
        {PANELS.filter((one) => !readOnly || one.panel !== "describe").map(({ label, icon: Icon, ...one }) => (
          <Button
            key={label}
            px="xs"
            variant={panel === one.panel ? "light" : "subtle"}
            color={panel === one.panel ? undefined : "gray"}
            aria-pressed={panel === one.panel}
            leftSection={<Icon size={16} />}
            onClick={() => onPanel(panel === one.panel ? "step" : one.panel)}
          >
            {label}
          </Button>
        ))}
      </Group>
      {!readOnly && <SaveButton isSaving={isSaving} onSave={onSave} />}
      {isLive && !isDirty
        ? detail.mayStart && (
            <Button
              component={Link}
              href={`/flows/${detail.id}/start/`}
              variant="light"
              leftSection={<Play size={14} />}
            >
              Start a run
            </Button>
          )
        : !readOnly && <Button onClick={onPublish}>Publish</Button>}
    </div>
  );
}
