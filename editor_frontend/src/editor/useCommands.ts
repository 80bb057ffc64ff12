// What can be done to the selected steps, by button or by key.
import { useState } from "react";
import { START } from "../canvas/scene";
import { type Clip, canMove, copySteps, withFreshNames } from "../flow/clips";
import { stepTitle } from "../flow/labels";
import { FLOW_START, linksInto } from "../flow/links";
import type { Key, Kind, Spot } from "../flow/model";
import { findStep } from "../flow/places";
import { mainLink } from "../flow/questions";
import { plural } from "../ui/format";
import type { DraftState } from "./saving/useDraft";
import type { Navigation } from "./useNavigation";

type Held = { title: string } & ({ clip: Clip } | { moving: string });

/** Outlives the editor, so that steps can be pasted into another flow. */
const clipboard: { copied?: Held } = {};
const keepCopied = (held: Held) => (clipboard.copied = held);

/** The setting that a new step needs first. */
const FIRST_SETTING: Partial<Record<Kind, Key[]>> = {
  checkpoint: ["question"],
  branch: ["cases", 0],
  map: ["over"],
  tool: ["tool"],
  subflow: ["flowId"],
};

export function useCommands({ flow, apply }: DraftState, { selected, select, goTo }: Navigation) {
  const [held, setHeld] = useState(clipboard.copied);
  const steps = selected.flatMap((name) => findStep(flow, name) ?? []);
  const [first] = steps;
  const title = first && steps.length === 1 ? `“${stepTitle(first)}”` : plural(steps.length, "step");

  function insert([link, ...also]: Spot[], clip: Clip) {
    const named = withFreshNames(flow, clip);
    const step = findStep(named, named.start);
    if (!link || !step) return;
    apply([{ type: "insert", link, also, clip: named }]);
    goTo({ step: step.name, keys: FIRST_SETTING[step.kind] ?? ["label"] });
  }

  /** Undefined if what is held cannot go there. */
  function pasting(links: Spot[]): { words: string; paste: () => void } | undefined {
    const [link] = links;
    if (!held || !link) return undefined;
    if ("clip" in held) return { words: `Paste ${held.title}`, paste: () => insert(links, held.clip) };
    if (links.length > 1 || !canMove(flow, held.moving, link)) return undefined;
    const paste = () => {
      apply([{ type: "move", step: held.moving, link }]);
      select([held.moving]);
      setHeld(clipboard.copied);
    };
    return { words: `Move ${held.title} here`, paste };
  }

  return {
    hint:
      held && ("clip" in held ? `Copied ${held.title}. Paste at any +.` : `Press the + where ${held.title} should go.`),
    insert,
    pasting,
    copy() {
      const clip = copySteps(flow, selected);
      if (!clip) return;
      setHeld(keepCopied({ title, clip }));
    },
    pickUp() {
      if (!first || steps.length > 1) return;
      setHeld({ title, moving: first.name });
    },
    pasteAfter() {
      const last = steps.at(-1);
      const after = last ? mainLink(flow, last) : FLOW_START;
      pasting(after ? [after] : linksInto(flow, last?.name ?? START))?.paste();
    },
    remove() {
      if (!first) return;
      apply([{ type: "remove", steps: selected }]);
      select([linksInto(flow, first.name)[0]?.step ?? START]);
    },
  };
}

export type Commands = ReturnType<typeof useCommands>;
