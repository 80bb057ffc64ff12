// Positions are never stored: the whole drawing follows from the flow.
import { titleIn } from "../labels";
import { FLOW_START, startLinksOf, targetOf } from "../links";
import { type Body, type Flow, type Spot, type Step, spotId } from "../model";
import { bodiesOf } from "../places";
import { shownAs } from "../questions";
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
const [PADDING, CAPTION_HEIGHT] = [24, 30];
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

function itemFor(flow: Flow, step: Step): Item {
  const exits = exitsOf(flow, step);
  const starts = startLinksOf(step);
  const bodies = bodiesOf(step).map(({ body }, index) => {
    const start = starts[index] as Spot;
    if (step.kind !== "parallel") return arrangeBody(flow, body, start, { width: 0, height: 0 });
    return arrangeBody(flow, body, start, {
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
      ? { ...ENDING, width: Math.min(CARD.width, Math.max(ENDING.width, 64 + titleIn(flow, step).length * 8)) }
      : CARD;
  return { ...size, step, exits, bodies, labels: exits.map((exit) => Number(labelWidth(exit.label))) };
}

function arrangeBody(
  flow: Flow,
  body: Body,
  start: Spot,
  head: Pick<Item, "width" | "height" | "caption">,
): Arrangement<Item> {
  const shown = (body.steps ?? []).filter((step) => shownAs(flow, step.name) === step.name);
  const byName = new Map<string | undefined, Vertex<Item>>(
    shown.map((step) => [step.name, { item: itemFor(flow, step), targets: [] }]),
  );
  const exits = [{ link: start, label: "", target: targetOf(flow, start) }];
  const entry: Vertex<Item> = { item: { ...head, step: null, exits, bodies: [], labels: [0] }, targets: [] };
  for (const vertex of [entry, ...byName.values()])
    vertex.targets = vertex.item.exits.map((exit) => byName.get(exit.target));
  return arrange(entry, [...byName.values()]);
}

function draw(drawing: Drawing, body: Arrangement<Item>, dx: number, dy: number) {
  const shift = ([x, y]: Point): Point => [x + dx, y + dy];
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

export function drawFlow(flow: Flow): Drawing {
  const top = arrangeBody(flow, flow, FLOW_START, CARD);
  const drawing: Drawing = { boxes: [], wires: [], width: widthOf(top), height: top.bounds.bottom };
  draw(drawing, top, -top.bounds.left, 0);
  return drawing;
}
