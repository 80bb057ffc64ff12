// What can be done to the selected steps, by button or by key.
import { useWindowEvent } from "@mantine/hooks";
import { useState } from "react";
import { START } from "../canvas/scene";
import { type Clip, copySteps, withUniqueNames } from "../flow/clips";
import { stepTitle } from "../flow/labels";
import { FLOW_START, linksInto } from "../flow/links";
import type { Flow, Key, Kind, Spot } from "../flow/model";
import { whyNotMove } from "../flow/moving";
import { findStep } from "../flow/places";
import { mainLink } from "../flow/questions";
import { plural } from "../flow/format";
import { notifyRefusal } from "../ui/notify";
import type { DraftState } from "./saving/useDraft";
import type { Navigation } from "./useNavigation";

interface Copied {
  title: string;
  clip: Clip;
}

/** A move or copy that waits for its destination. Any edit to `flow` cancels it. */
interface PendingPaste {
  flow: Flow;
  title: string;
  moving?: string;
}

type Pasting = { words: string; paste: () => void } | { refusal: string };

/** Outlives the editor, so that steps can be pasted into another flow. */
const clipboard: { copied?: Copied } = {};
const keepCopied = (copied: Copied) => (clipboard.copied = copied);

/** The setting that a new step needs first. */
const FIRST_SETTING: Partial<Record<Kind, Key[]>> = {
  checkpoint: ["question"],
  branch: ["cases", 0],
  map: ["over"],
  tool: ["tool"],
  subflow: ["flowId"],
};

export function useCommands({ flow, apply }: DraftState, { selected, panel, select, goTo }: Navigation) {
  const [copied, setCopied] = useState(clipboard.copied);
  const [pending, setPending] = useState<PendingPaste | undefined>(copied && { flow, title: copied.title });
  const cancelPaste = () => setPending(undefined);
  // Selecting another step does not cancel it: that is how a keyboard user picks the destination.
  if (pending && (pending.flow !== flow || panel !== "step")) cancelPaste();
  useWindowEvent("keydown", ({ key, target }) => {
    if (key === "Escape" && !(target as Element).closest("[role=dialog]")) cancelPaste();
  });
  const steps = selected.flatMap((name) => findStep(flow, name) ?? []);
  const [first] = steps;
  const title = first && steps.length === 1 ? `“${stepTitle(first)}”` : plural(steps.length, "step");

  function insert([link, ...also]: Spot[], clip: Clip) {
    const named = withUniqueNames(flow, clip);
    const step = findStep(named, named.start);
    if (!link || !step) return;
    apply([{ type: "insert", link, also, clip: named }]);
    goTo({ step: step.name, keys: FIRST_SETTING[step.kind] ?? ["label"] });
  }

  /** What pasting on these links would do. Undefined if nothing is copied or being moved. */
  function pasting(links: Spot[]): Pasting | undefined {
    if (pending?.moving === undefined)
      return copied && { words: `Paste ${copied.title}`, paste: () => insert(links, copied.clip) };
    const step = pending.moving;
    const refusal = whyNotMove(flow, step, links);
    const paste = () => {
      apply([{ type: "move", step, links }]);
      select([step]);
      cancelPaste();
    };
    return refusal ? { refusal } : { words: `Move ${pending.title} here`, paste };
  }

  return {
    hint:
      pending &&
      (pending.moving === undefined
        ? `Copied ${pending.title}. Paste at any +.`
        : `Press the + where ${pending.title} should go.`),
    cancelPaste,
    insert,
    pasting,
    copy() {
      const clip = copySteps(flow, selected);
      if (!clip) return;
      setCopied(keepCopied({ title, clip }));
      setPending({ flow, title });
    },
    startMove() {
      if (!first || steps.length > 1) return;
      // Ctrl+X also works while another panel is open.
      select([first.name]);
      setPending({ flow, title, moving: first.name });
    },
    pasteAfter() {
      const last = steps.at(-1);
      const after = last ? mainLink(flow, last) : FLOW_START;
      const found = pasting(after ? [after] : linksInto(flow, last?.name ?? START));
      if (found && "refusal" in found) notifyRefusal(found.refusal);
      else found?.paste();
    },
    remove() {
      if (!first) return;
      apply([{ type: "remove", steps: selected }]);
      select([linksInto(flow, first.name)[0]?.step ?? START]);
    },
  };
}

export type Commands = ReturnType<typeof useCommands>;
