// Positions are never stored: the whole drawing follows from the flow.
import { titleIn } from "../labels";
import { FLOW_START, startLinksOf, targetOf } from "../links";
import { type Body, type Flow, type Spot, type Step, spotId } from "../model";
import { bodiesOf } from "../places";
import { shownAs } from "../questions";
import { weakMemoize, memoize } from "../memoize";
import { NO_TOOLS, type Tools } from "../schemas";
import { type Exit, exitsOf } from "../summaries";
import { type Arrangement, JOIN_GAP, type Point, type Shape, arrange } from "./arrange";
import type { Vertex } from "./graph";

export interface Box {
  /** Null for the start, and for the title of one of a parallel's paths. */
  step: Step | null;
  caption?: { id: string; text: string };
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Wire {
  id: string;
  /** Several where links have met, on the last stretch to their target. */
  links: Spot[];
  from: Step | null;
  target: string | undefined;
  label: string;
  points: Point[];
  head: Point;
  end: "arrow" | "open" | "join";
}

export interface Drawing {
  /** From top to bottom, each container before what is in it. */
  boxes: Box[];
  wires: Wire[];
  width: number;
  height: number;
}

const CARD = { width: 264, height: 64 };
const ENDING = { width: 136, height: 40 };
const PADDING = 24;
const CAPTION_HEIGHT = 30;
/** The mean width of a title's letters in the widest of the usual system fonts. */
const BOLD_LETTER = 10;
export const MAX_LABEL_WIDTH = 220;

interface Item extends Shape {
  step: Step | null;
  caption?: Box["caption"];
  exits: Exit[];
  bodies: Arrangement<Item>[];
}

const labelWidth = (label: string) => label && Math.min(MAX_LABEL_WIDTH, 24 + label.length * 7);
const widthOf = ({ bounds }: Arrangement<Item>) => bounds.right - bounds.left;
const widthOfAll = (bodies: Arrangement<Item>[]) =>
  bodies.reduce((sum, body) => sum + widthOf(body) + PADDING, PADDING);

function itemFor(flow: Flow, tools: Tools, step: Step): Item {
  const exits = exitsOf(flow, step, tools);
  const starts = startLinksOf(step);
  const bodies = bodiesOf(step).map(({ body }, index) => {
    const start = starts[index] as Spot;
    if (step.kind !== "parallel") return arrangeBody(flow, tools, body, start, { width: 0, height: 0 });
    return arrangeBody(flow, tools, body, start, {
      width: CARD.width / 1.5,
      height: CAPTION_HEIGHT,
      caption: { id: spotId(start), text: body.name ?? "" },
    });
  });
  const size = bodies.length
    ? {
        width: Math.max(CARD.width + 2 * PADDING, widthOfAll(bodies)),
        height: CARD.height + Math.max(...bodies.map((body) => body.bounds.bottom)) + PADDING,
      }
    : step.kind === "done"
      ? {
          ...ENDING,
          width: Math.min(CARD.width, Math.max(ENDING.width, 56 + titleIn(flow, step).length * BOLD_LETTER)),
        }
      : CARD;
  return { ...size, step, exits, bodies, labels: exits.map((exit) => Number(labelWidth(exit.label))) };
}

/** A node's shape, and the positions in the plan of those that it leads to. */
type Plan = [width: number, height: number, labels: number[], targets: number[]][];
type Numbered = Shape & { index: number };

function arrangePlan(plan: Plan): Arrangement<Numbered> {
  const vertices = plan.map((planned, index): Vertex<Numbered> => ({
    item: { width: planned[0], height: planned[1], labels: planned[2], index },
    targets: [],
  }));
  for (const vertex of vertices) vertex.targets = plan[vertex.item.index]?.[3].map((index) => vertices[index]) ?? [];
  return arrange(vertices[0] as Vertex<Numbered>, vertices.slice(1));
}

// Most edits move nothing, and the rest change one body, so each body's last arrangement is kept.
const lastOf = memoize((): { plan?: string; arrangement?: Arrangement<Numbered> } => ({}));

function arrangeBody(
  flow: Flow,
  tools: Tools,
  body: Body,
  start: Spot,
  head: Pick<Item, "width" | "height" | "caption">,
): Arrangement<Item> {
  const shown = (body.steps ?? []).filter((step) => shownAs(flow, step.name) === step.name);
  const exits = [{ link: start, label: "", target: targetOf(flow, start) }];
  const items: Item[] = [
    { ...head, step: null, exits, bodies: [], labels: [0] },
    ...shown.map((step) => itemFor(flow, tools, step)),
  ];
  const positions = new Map<string | undefined, number>(shown.map((step, index) => [step.name, index + 1]));
  const plan: Plan = items.map((item) => [
    item.width,
    item.height,
    item.labels,
    item.exits.map((exit) => positions.get(exit.target) ?? -1),
  ]);
  const last = lastOf(spotId(start));
  const text = JSON.stringify(plan);
  if (last.plan !== text || !last.arrangement) [last.plan, last.arrangement] = [text, arrangePlan(plan)];
  const { tops, routes, joins, bounds } = last.arrangement;
  const itemAt = ({ index }: Numbered) => items[index] as Item;
  return {
    tops: new Map(Array.from(tops, (top) => [itemAt(top[0]), top[1]])),
    routes: routes.map((route) => ({ ...route, from: itemAt(route.from) })),
    joins: joins.map(itemAt),
    bounds,
  };
}

function draw(drawing: Drawing, body: Arrangement<Item>, dx: number, dy: number) {
  const shift = (point: Point): Point => [point[0] + dx, point[1] + dy];
  const arriving = new Map<string | undefined, Spot[]>();
  for (const { from, exit, points, head, end } of body.routes.toSorted((a, b) => a.exit - b.exit)) {
    const { link, label, target } = from.exits[exit] as Exit;
    if (end === "join") arriving.set(target, [...(arriving.get(target) ?? []), link]);
    drawing.wires.push({
      id: spotId(link),
      links: [link],
      from: from.step,
      target,
      label,
      end,
      points: points.map(shift),
      head: shift(head),
    });
  }
  for (const join of body.joins) {
    const [x, y] = shift(body.tops.get(join) as Point);
    const target = join.step?.name;
    const points: Point[] = [
      [x, y - JOIN_GAP + 12],
      [x, y],
    ];
    drawing.wires.push({
      id: `join ${target}`,
      links: arriving.get(target) ?? [],
      from: null,
      target,
      label: "",
      end: "arrow",
      points,
      head: [x, y - 28],
    });
  }
  for (const [{ step, caption, width, height, bodies }, top] of body.tops) {
    const [x, y] = shift(top);
    if (width > 0) drawing.boxes.push({ step, caption, x: x - width / 2, y, width, height });
    let left = x - widthOfAll(bodies) / 2 + PADDING;
    for (const inner of bodies) {
      draw(drawing, inner, left - inner.bounds.left, y + CARD.height);
      left += widthOf(inner) + PADDING;
    }
  }
}

const drawingsWith = weakMemoize((tools: Tools) =>
  weakMemoize((flow: Flow): Drawing => {
    const top = arrangeBody(flow, tools, flow, FLOW_START, CARD);
    const drawing: Drawing = { boxes: [], wires: [], width: widthOf(top), height: top.bounds.bottom };
    draw(drawing, top, -top.bounds.left, 0);
    return drawing;
  }),
);

export const drawFlow = (flow: Flow, tools = NO_TOOLS): Drawing => drawingsWith(tools)(flow);
