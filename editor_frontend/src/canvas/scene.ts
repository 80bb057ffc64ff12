// The drawing as xyflow's nodes. Links are nodes too: their routes come from the layout, and
// xyflow then leaves out exactly those that are out of sight.
import type { Node } from "@xyflow/react";
import { own } from "../api/json";
import { titleIn } from "../flow/labels";
import type { Point } from "../flow/layout/arrange";
import { type Box, type Drawing, MAX_LABEL_WIDTH, type Wire } from "../flow/layout/drawing";
import { type Flow, KIND_TITLES, type Kind, type Spot } from "../flow/model";
import { bodiesOf, findStep } from "../flow/places";
import { routerOf } from "../flow/questions";
import { startSummary, summaryOf } from "../flow/summaries";
import { same } from "../flow/tree";

export type StepState =
  "visited" | "current" | "waiting" | "failed" | "skipped" | "added" | "removed" | "changed" | "untested";

export interface StepMark {
  state?: StepState;
  badge?: string;
}

export interface Trouble {
  severity: "error" | "warning";
  count: number;
}

/** Stands for the start wherever a step's name is expected. No step's name can be empty. */
export const START = "";

export interface Dressing {
  marks?: Record<string, StepMark>;
  route?: (readonly [string, string])[];
  troubles?: Record<string, Trouble>;
  selected: string[];
  toolTitle?: (tool: string) => string | undefined;
}

export type StepData = StepMark & {
  name: string;
  kind: Kind | "start";
  kindTitle: string;
  title: string;
  summary: string;
  isContainer: boolean;
  isSelected: boolean;
  trouble?: Trouble;
  [key: string]: unknown;
};

export type WireData = Pick<Wire, "links" | "label" | "points" | "head" | "end"> & {
  where: string;
  isTaken: boolean;
  [key: string]: unknown;
};

const TELLING: (StepState | undefined)[] = ["failed", "changed"];

function markOf(flow: Flow, { marks = {} }: Dressing, { step }: Box): StepMark {
  const router = step && routerOf(flow, step);
  const [mark, folded] = [step && own(marks, step.name), router && own(marks, router.name)];
  return TELLING.includes(folded?.state) && mark?.state !== "added" ? { ...mark, ...folded } : (mark ?? {});
}

function boxNode(flow: Flow, box: Box, dressing: Dressing): Node {
  const { step, caption, x, y, width, height } = box;
  const frame = { position: { x, y }, width, height };
  if (caption) return { ...frame, id: `caption ${caption.id}`, type: "caption", data: { text: caption.text } };
  const name = step?.name ?? START;
  const data: StepData = {
    ...markOf(flow, dressing, box),
    name,
    kind: step?.kind ?? "start",
    kindTitle: step ? KIND_TITLES[step.kind] : "Start",
    title: step ? titleIn(flow, step) : "Start",
    summary: step ? summaryOf(flow, step, dressing.toolTitle) : startSummary(flow),
    isContainer: step !== null && bodiesOf(step).length > 0,
    isSelected: dressing.selected.includes(name),
    trouble: own(dressing.troubles ?? {}, name),
  };
  return { ...frame, id: `step ${name}`, type: "step", data };
}

/** Says where a link is, for those who cannot see it: "after Large amount?: Otherwise". */
export function whereIs(
  flow: Flow,
  { links, from, label, target }: Pick<Wire, "links" | "from" | "label" | "target">,
): string {
  const [link] = links;
  const [owner, after] = [findStep(flow, link?.step), findStep(flow, target)];
  if (links.length > 1 && after) return `before ${titleIn(flow, after)}`;
  if (from) return `after ${titleIn(flow, from)}${label && `: ${label}`}`;
  if (!owner) return "after Start";
  const path = owner.branches?.[Number(link?.keys[1])]?.name;
  return `inside ${titleIn(flow, owner)}${path === undefined ? "" : `: ${path}`}`;
}

function wireNode(flow: Flow, wire: Wire, isTaken: boolean): Node {
  const [xs, ys] = [wire.points.map(([x]) => x), wire.points.map(([, y]) => y)];
  const margin = wire.label ? MAX_LABEL_WIDTH / 2 : 40;
  const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - 8];
  const local = ([x, y]: Point): Point => [x - left, y - top];
  const { links, label, end } = wire;
  const data: WireData = {
    links,
    label,
    end,
    isTaken,
    where: whereIs(flow, wire),
    points: wire.points.map(local),
    head: local(wire.head),
  };
  const size = { width: Math.max(...xs) + margin - left, height: Math.max(...ys) + 16 - top };
  return { ...size, id: `wire ${wire.id}`, type: "wire", position: { x: left, y: top }, zIndex: isTaken ? 2 : 1, data };
}

const REACHED: (StepState | undefined)[] = ["visited", "current", "waiting", "failed", "skipped"];

/** A node that looks as it did in `earlier` is that same object, so React skips it. */
export function sceneOf(flow: Flow, drawing: Drawing, dressing: Dressing, earlier: Node[]): Node[] {
  const route = new Set(dressing.route?.map((pair) => pair.join("\n")));
  const wasTaken = (link: Spot, target = START) =>
    link.keys.at(-1) === "start"
      ? REACHED.includes(own(dressing.marks ?? {}, target)?.state)
      : route.has(`${link.step}\n${target}`);
  const nodes = [
    ...drawing.boxes.map((box) => boxNode(flow, box, dressing)),
    ...drawing.wires.map((wire) =>
      wireNode(
        flow,
        wire,
        wire.links.some((link) => wasTaken(link, wire.target)),
      ),
    ),
  ];
  const known = new Map(earlier.map((node) => [node.id, node]));
  // The order of the nodes is the order of the Tab key.
  return nodes
    .sort((a, b) => a.position.y - b.position.y)
    .map((node) => {
      const sized = { ...node, measured: { width: node.width, height: node.height }, handles: [] };
      const old = known.get(node.id);
      return old && same(old, sized) ? old : sized;
    });
}
