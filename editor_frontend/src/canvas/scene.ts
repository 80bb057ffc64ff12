// Turns a layout into the nodes to render, with their labels and states, for the visible area only.
import { own } from "../api/json";
import { titleIn } from "../flow/labels";
import type { Point } from "../flow/layout/arrange";
import { type Box, type Drawing, MAX_LABEL_WIDTH, type Wire } from "../flow/layout/drawing";
import { type Flow, KIND_TITLES, type Kind, type Spot } from "../flow/model";
import { bodiesOf, findStep } from "../flow/places";
import { routerOf } from "../flow/questions";
import type { Tools } from "../flow/schemas";
import { startSummary, summaryOf } from "../flow/summaries";
import type { Area } from "./panZoom";

export const STATE_WORDS = {
  visited: "Done",
  current: "Running",
  waiting: "Waiting",
  failed: "Failed",
  expired: "Not answered in time",
  unasked: "Nobody to ask",
  defaulted: "Nobody answered",
  skipped: "Skipped",
  stopped: "Stopped",
  sending: "Being sent",
  sent: "Went through",
  unknown: "Sent, result unknown",
  held: "May have been sent",
  entered: "Result entered by hand",
  added: "Added",
  removed: "Removed",
  changed: "Changed",
  untested: "Not tested",
  onRoute: "On the route",
  unapproved: "Lacks approval",
};

export type StepState = keyof typeof STATE_WORDS;

export interface StepMark {
  state?: StepState;
  badge?: string;
}

export interface ProblemCount {
  severity: "error" | "warning";
  count: number;
}

/** Stands for the start wherever a step's name is expected. No step's name can be empty. */
export const START = "";

/** Where a run or a test has been. */
export interface Trail {
  marks: Record<string, StepMark>;
  route?: [from: string, to: string][];
  /** The step that it is at, failed at or ended at. */
  at?: string;
}

export interface Decorations extends Partial<Trail> {
  problemCounts?: Record<string, ProblemCount>;
  selected: string[];
  tools: Tools;
}

export type StepData = StepMark & {
  name: string;
  kind: Kind | "start";
  kindTitle: string;
  title: string;
  summary: string;
  isContainer: boolean;
  isSelected: boolean;
  problemCount?: ProblemCount;
};

export type WireData = Pick<Wire, "links" | "label" | "points" | "head" | "end"> & {
  where: string;
  isTaken: boolean;
};

export type SceneNode = Area & { id: string; layer?: number } & (
    { type: "step"; data: StepData } | { type: "wire"; data: WireData } | { type: "caption"; text: string }
  );

const SHOWN_FROM_ROUTER: (StepState | undefined)[] = ["failed", "changed"];

function markOf(flow: Flow, { marks = {} }: Decorations, { step }: Box): StepMark {
  const router = step && routerOf(flow, step);
  const [mark, folded] = [step && own(marks, step.name), router && own(marks, router.name)];
  return SHOWN_FROM_ROUTER.includes(folded?.state) && mark?.state !== "added" ? { ...mark, ...folded } : (mark ?? {});
}

function boxNode(flow: Flow, box: Box, decorations: Decorations): SceneNode {
  const { step, caption, x, y, width, height } = box;
  const frame = { x, y, width, height };
  if (caption) return { ...frame, id: `caption ${caption.id}`, type: "caption", text: caption.text };
  const name = step?.name ?? START;
  const data: StepData = {
    ...markOf(flow, decorations, box),
    name,
    kind: step?.kind ?? "start",
    kindTitle: step ? KIND_TITLES[step.kind] : "Start",
    title: step ? titleIn(flow, step) : "Start",
    summary: step ? summaryOf(flow, step, decorations.tools) : startSummary(flow),
    isContainer: step !== null && bodiesOf(step).length > 0,
    isSelected: decorations.selected.includes(name),
    problemCount: own(decorations.problemCounts ?? {}, name),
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

function areaAround({ points, label }: Wire): Area {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const point of points) {
    left = Math.min(left, point[0]);
    right = Math.max(right, point[0]);
    top = Math.min(top, point[1]);
    bottom = Math.max(bottom, point[1]);
  }
  const margin = label ? MAX_LABEL_WIDTH / 2 : 40;
  return { x: left - margin, y: top - 8, width: right - left + 2 * margin, height: bottom - top + 24 };
}

function wireNode(flow: Flow, wire: Wire, isTaken: boolean): SceneNode {
  const area = areaAround(wire);
  const local = ([x, y]: Point): Point => [x - area.x, y - area.y];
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
  return { ...area, id: `wire ${wire.id}`, type: "wire", layer: isTaken ? 2 : 1, data };
}

const REACHED: (StepState | undefined)[] = [
  "visited",
  "current",
  "waiting",
  "failed",
  "expired",
  "unasked",
  "skipped",
  "onRoute",
  "unapproved",
];

const overlap = (a: Area, b: Area) =>
  a.y < b.y + b.height && b.y < a.y + a.height && a.x < b.x + b.width && b.x < a.x + a.width;

/** Without `inView`, all of it. */
export function sceneOf(flow: Flow, drawing: Drawing, decorations: Decorations, inView?: Area): SceneNode[] {
  const boxes = drawing.boxes.filter((box) => !inView || overlap(box, inView));
  const wires = drawing.wires.filter((wire) => !inView || overlap(areaAround(wire), inView));
  const route = new Set(decorations.route?.map((pair) => pair.join("\n")));
  const wasTaken = (link: Spot, target = START) =>
    link.keys.at(-1) === "start"
      ? REACHED.includes(own(decorations.marks ?? {}, target)?.state)
      : route.has(`${link.step}\n${target}`);
  const nodes = [
    ...boxes.map((box) => boxNode(flow, box, decorations)),
    ...wires.map((wire) =>
      wireNode(
        flow,
        wire,
        wire.links.some((link) => wasTaken(link, wire.target)),
      ),
    ),
  ];
  // The order of the nodes is the order of the Tab key.
  return nodes.sort((a, b) => a.y - b.y);
}
