import { Badge, Button, Group, Title } from "@mantine/core";
import { FlaskConical, History, type LucideIcon, Play, Redo2, Settings2, Sparkles, Undo2, Zap } from "lucide-react";
import { memo } from "react";
import { Link } from "wouter";
import type { FlowDetail } from "../api/schema";
import { versionStatus } from "../changes/Publications";
import { IconButton } from "../ui/buttons";
import { Caption } from "../ui/text";
import { useStable } from "../ui/useStable";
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

interface HistoryButtonProps {
  label: string;
  keys: string;
  icon: LucideIcon;
  disabled: boolean;
  onClick: () => void;
}

// The header renders on every keystroke, so its costly buttons are memoised.
const HistoryButton = memo(function HistoryButton({ label, keys, icon: Icon, ...button }: HistoryButtonProps) {
  return (
    <IconButton size="lg" aria-label={label} title={`${label} (${keys})`} {...button}>
      <Icon size={18} />
    </IconButton>
  );
});

const PanelButtons = memo(function PanelButtons({
  readOnly,
  panel,
  onPanel,
}: Pick<Props, "readOnly" | "panel" | "onPanel">) {
  return (
    <Group gap={2} className={classes.panelButtons}>
      {PANELS.filter((entry) => !readOnly || entry.panel !== "describe").map(({ label, icon: Icon, ...entry }) => (
        <Button
          key={label}
          variant={panel === entry.panel ? "light" : "subtle"}
          color={panel === entry.panel ? undefined : "gray"}
          aria-pressed={panel === entry.panel}
          leftSection={<Icon size={16} />}
          onClick={() => onPanel(panel === entry.panel ? "step" : entry.panel)}
        >
          {label}
        </Button>
      ))}
    </Group>
  );
});

const PublishButton = memo(function PublishButton({ onClick }: { onClick: () => void }) {
  return <Button onClick={onClick}>Publish</Button>;
});

export function Header({ detail, draft, readOnly, panel, isSaving, onProblems, ...on }: Props) {
  const onPanel = useStable(on.onPanel);
  const onSave = useStable(on.onSave);
  const onPublish = useStable(on.onPublish);
  const undo = useStable(draft.undo);
  const redo = useStable(draft.redo);
  const errors = useEditor().problems.filter((problem) => problem.severity === "error").length;
  const { publishedVersion } = detail;
  const { base, isDirty } = draft;
  const isLive = publishedVersion === base.version;
  return (
    <div className={classes.header}>
      <div className={classes.heading}>
        <Title order={1} fz="md" lineClamp={1}>
          {draft.flow.name ?? detail.name}
        </Title>
        <Caption role="status">{versionStatus(base.version, publishedVersion, isDirty)}</Caption>
      </div>
      {errors > 0 && (
        <Button variant="light" color="red" size="compact-sm" className={classes.toFix} onClick={onProblems}>
          {errors} to fix
        </Button>
      )}
      {readOnly && <Badge color="gray">Read only</Badge>}
      {!readOnly && (
        <Group gap={2} wrap="nowrap" className={classes.history}>
          <HistoryButton label="Undo" keys="Ctrl+Z" icon={Undo2} disabled={!draft.undo} onClick={undo} />
          <HistoryButton label="Redo" keys="Ctrl+Shift+Z" icon={Redo2} disabled={!draft.redo} onClick={redo} />
        </Group>
      )}
      <PanelButtons {...{ readOnly, panel, onPanel }} />
      {!readOnly && <SaveButton isSaving={isSaving} onSave={onSave} />}
      {isLive && !isDirty
        ? detail.mayStart &&
          !detail.archived && (
            <Button
              component={Link}
              href={`/flows/${detail.id}/start/`}
              variant="light"
              leftSection={<Play size={14} />}
            >
              Start a run
            </Button>
          )
        : !readOnly && <PublishButton onClick={onPublish} />}
    </div>
  );
}
