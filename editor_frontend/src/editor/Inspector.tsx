import { Alert, Group, Stack, ThemeIcon, Title } from "@mantine/core";
import { Copy, Layers, Move, Settings2, Trash2 } from "lucide-react";
import { type KeyboardEvent, memo, useDeferredValue, useLayoutEffect, useRef, useState } from "react";
import { KindIcon } from "../canvas/KindIcon";
import { START } from "../canvas/scene";
import type { Key, Kind, Spot } from "../flow/model";
import { findStep } from "../flow/places";
import { kindTitle, shownAs } from "../flow/questions";
import { Note } from "../ui/text";
import { useStable } from "../ui/useStable";
import { useEditor } from "./context";
import classes from "./editor.module.css";
import { SettingsForm, StartForm } from "./forms/flowForms";
import { StepForm } from "./forms/StepForm";
import { focusStep } from "./keyboard";
import { FoldsSearched } from "./settings/Frame";
import { RowButton } from "../ui/buttons";
import type { Commands } from "./useCommands";
import type { Navigation } from "./useNavigation";

const CONTROLS = "input:not([type=hidden]), textarea, select, button, [contenteditable=true]";

const holderOf = (form: HTMLElement, keys: Key[]) =>
  form.querySelector<HTMLElement>(`[data-at="${CSS.escape(keys.join("/"))}"]`);

/** Focuses the setting at a spot, or else the nearest one around it. */
function focusSetting(form: HTMLElement, { keys }: Spot) {
  const holder = keys.map((_, cut) => holderOf(form, keys.slice(0, keys.length - cut))).find(Boolean) ?? form;
  for (let fold = holder.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
  const control = holder.matches(CONTROLS)
    ? holder
    : holder.querySelector<HTMLElement>(CONTROLS.replace("button", "button:not([title])"));
  control?.focus();
  if (control instanceof HTMLInputElement) control.select();
}

interface HeadingProps extends Record<"startMove" | "copy" | "remove", () => void> {
  title: string;
  kind: Kind | "start" | undefined;
  /** Of the selected steps. */
  count: number;
  readOnly: boolean;
}

const Heading = memo(function Heading({ title, kind, count, readOnly, startMove, copy, remove }: HeadingProps) {
  const OtherIcon = count ? Layers : Settings2;
  return (
    <Group gap="xs" wrap="nowrap" className={classes.panelHead}>
      {kind ? (
        <KindIcon kind={kind} size={30} />
      ) : (
        <ThemeIcon size={30} variant="light" color="gray">
          <OtherIcon size={16} />
        </ThemeIcon>
      )}
      <Title order={2} fz="md" flex={1}>
        {title}
      </Title>
      {count > 0 && !readOnly && (
        <Group gap={2} mt={-4}>
          {count === 1 && <RowButton icon={Move} label="Move" onClick={startMove} />}
          <RowButton icon={Copy} label="Copy" onClick={copy} />
          <RowButton icon={Trash2} label="Delete" onClick={remove} />
        </Group>
      )}
    </Group>
  );
});

export function Inspector({ navigation, commands }: { navigation: Navigation; commands: Commands }) {
  const { flow, readOnly, problems } = useEditor();
  const { selected, panel, wanted } = navigation;
  const form = useRef<HTMLFieldSetElement>(null);
  // A form renders more slowly than the diagram, so its update is deferred.
  const subject = [panel, ...selected].join("\n");
  const isDue = useDeferredValue(subject) === subject;
  const [searched, setSearched] = useState<Spot>();
  useLayoutEffect(() => {
    if (!wanted || !isDue || !form.current) return;
    if (searched === wanted || wanted.keys.length === 0 || holderOf(form.current, wanted.keys))
      focusSetting(form.current, wanted);
    else setSearched(wanted);
  }, [wanted, searched, isDue]);

  const steps = panel === "settings" ? [] : selected.flatMap((name) => findStep(flow, name) ?? []);
  const step = steps.length === 1 ? steps[0] : undefined;
  const title = step
    ? kindTitle(step)
    : steps.length
      ? `${steps.length} steps`
      : panel === "settings"
        ? "Flow settings"
        : "Start";
  const general = problems.filter(
    ({ spot }) =>
      step &&
      spot.step !== null &&
      shownAs(flow, spot.step) === step.name &&
      (spot.keys.length === 0 || spot.step !== step.name),
  );
  const startMove = useStable(() => commands.startMove());
  const copy = useStable(() => commands.copy());
  const remove = useStable(() => commands.remove());
  const backToDiagram = ({ key, target, currentTarget }: KeyboardEvent<HTMLElement>) => {
    // In an open drop-down, the key closes only the drop-down.
    const isOwn = target instanceof HTMLElement && currentTarget.contains(target) && !("expanded" in target.dataset);
    if (key === "Escape" && isOwn) focusStep(selected.at(-1) ?? START);
  };
  return (
    <section aria-label="Details" onKeyDown={backToDiagram}>
      <Heading
        {...{ title, readOnly, startMove, copy, remove }}
        count={steps.length}
        kind={step?.kind ?? (title === "Start" ? "start" : undefined)}
      />
      <fieldset ref={form} className={classes.form} disabled={readOnly} data-flow-form>
        <FoldsSearched value={wanted !== undefined && searched === wanted}>
          <Stack gap="sm">
            {general.map(({ message, severity }, index) => (
              <Alert key={index} color={severity === "error" ? "red" : "yellow"} p="xs" role="note">
                {message}
              </Alert>
            ))}
            {isDue && step && <StepForm key={step.name} step={step} />}
            {steps.length > 1 && (
              <Note>Copy or delete them together. Hold Shift and click a step to add it, or to take it out.</Note>
            )}
            {isDue && steps.length === 0 && (panel === "settings" ? <SettingsForm /> : <StartForm />)}
          </Stack>
        </FoldsSearched>
      </fieldset>
    </section>
  );
}
