import { useWindowEvent } from "@mantine/hooks";
import type { KeyboardEvent } from "react";
import { START } from "../canvas/scene";
import type { Drawing } from "../flow/layout/drawing";
import type { Commands } from "./useCommands";
import type { Navigation } from "./useNavigation";

const DIRECTIONS: Record<string, [x: number, y: number]> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

function middlesOf(drawing: Drawing) {
  const boxes = drawing.boxes.filter((box) => !box.caption);
  return boxes.map(({ step, x, y, width }) => ({ name: step?.name ?? START, x: x + width / 2, y }));
}

function neighbour(drawing: Drawing, name: string, [dx, dy]: [number, number]): string | undefined {
  const nodes = middlesOf(drawing);
  const from = nodes.find((node) => node.name === name);
  if (!from) return undefined;
  const ahead = nodes
    .map(({ x, y, ...node }) => ({
      ...node,
      along: (x - from.x) * dx + (y - from.y) * dy,
      across: Math.abs((x - from.x) * dy + (y - from.y) * dx),
    }))
    .filter(({ along }) => along > 0);
  return ahead.sort((a, b) => a.along + 2 * a.across - b.along - 2 * b.across)[0]?.name;
}

/** In a long flow the step may be drawn only once the view has moved to it. */
export function focusStep(name: string, framesLeft = 5) {
  const button = document.querySelector<HTMLElement>(`[data-step="${CSS.escape(name)}"]`);
  if (button) button.focus({ preventScroll: true });
  else if (framesLeft > 0) requestAnimationFrame(() => focusStep(name, framesLeft - 1));
}

/** The keys that work while the cursor is on the diagram or the outline. */
export function onDiagramKey(
  event: KeyboardEvent<HTMLElement>,
  drawing: Drawing,
  navigation: Navigation,
  commands: Commands | undefined,
) {
  const target = event.target as HTMLElement;
  if (target.closest("input") || !event.currentTarget.contains(target)) return;
  const focused = target.dataset.step;
  const direction = DIRECTIONS[event.key];
  const move = (to: string | undefined) => {
    if (to === undefined) return;
    navigation.select(event.shiftKey ? [...navigation.selected.filter((name) => name !== to), to] : [to]);
    focusStep(to);
  };
  const remove = () => {
    commands?.remove();
    event.currentTarget.focus();
  };
  const plain: Record<string, (() => void) | undefined> = {
    Delete: remove,
    Backspace: remove,
    Enter:
      focused === undefined
        ? undefined
        : () => navigation.goTo(focused === START ? { step: null, keys: ["input"] } : { step: focused, keys: [] }),
    ...(direction && {
      [event.key]: () => move(neighbour(drawing, focused ?? navigation.selected.at(-1) ?? START, direction)),
    }),
  };
  const withControl: typeof plain = {
    a: () => navigation.select(middlesOf(drawing).map((node) => node.name)),
    c: () => commands?.copy(),
    x: () => commands?.startMove(),
    v: () => commands?.pasteAfter(),
  };
  const act = (event.ctrlKey || event.metaKey ? withControl : plain)[event.key];
  if (!act) return;
  event.preventDefault();
  act();
}

/** The keys that work anywhere. A box that is no part of the flow, such as a test's input, keeps its own undo. */
export function useShortcuts(
  isOn: boolean,
  { save, undo, redo }: Record<"save" | "undo" | "redo", (() => void) | undefined>,
) {
  useWindowEvent("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!isOn || !(event.ctrlKey || event.metaKey) || event.altKey || !["s", "y", "z"].includes(key)) return;
    const target = event.target as HTMLElement;
    if (key !== "s" && target.matches("input, textarea") && !target.closest("[data-flow-form]")) return;
    event.preventDefault();
    if (key === "s") save?.();
    else if (key === "y" || event.shiftKey) redo?.();
    else undo?.();
  });
}
