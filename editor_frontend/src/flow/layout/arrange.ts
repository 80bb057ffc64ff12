// Places the nodes of one body. Under a node stand its exits, side by side; under those, the nodes
// where the exits meet again. A link to such a node runs down a lane of its own until it gets there.
import { type Vertex, orderGraph } from "./graph";
import { type Band, around, clearance, moved, simplified } from "./outline";

export type Point = [x: number, y: number];

export interface Shape {
  width: number;
  height: number;
  /** The width of each exit's label; 0 for none. */
  labels: number[];
}

interface Route<T> {
  from: T;
  exit: number;
  points: Point[];
  /** Where the exit's label and its + hang. */
  head: Point;
  end: "arrow" | "open" | "join";
}

export interface Arrangement<T> {
  /** The middle of each node's top edge. */
  tops: Map<T, Point>;
  routes: Route<T>[];
  joins: T[];
  bounds: Band;
}

const PLAIN_GAP = 56;
const LABELLED_GAP = 108;
const FORK = 18;
const SIDE_GAP = 28;
const LANE_GAP = 24;
const BEND = 14;
export const JOIN_GAP = 52;

interface Trail<T> extends Omit<Route<T>, "points" | "head"> {
  target: Vertex<T> | undefined;
  /** Each is relative to the top of its node, which is placed last. */
  bends: { node: T; x: number; y: number }[];
  headX: number;
  headY: number;
}

interface Block<T> {
  bands: Band[];
  bottom: number;
  lanes: { trail: Trail<T>; x: number }[];
}

const strip = (x: number, width: number, top: number, bottom: number): Band => ({
  top,
  bottom,
  left: x - width / 2,
  right: x + width / 2,
});

export function arrange<T extends Shape>(entry: Vertex<T>, vertices: Vertex<T>[]): Arrangement<T> {
  const graph = orderGraph(entry, vertices);
  const blocks = new Map<Vertex<T>, Block<T>>();
  const hung = new Map<T, { node: T; x: number; y: number }>();
  const trails: Trail<T>[] = [];
  const backwards: Trail<T>[] = [];
  const isEnding = (vertex: Vertex<T> | undefined) => vertex?.targets.length === 0 && !graph.isJoin(vertex);

  // On a left arm, endings go to the left: between two arms they would look as if they led on to the join.
  const onLeftArm = new Set<Vertex<T>>();
  for (const vertex of graph.order) {
    const [first, ...others] = vertex.targets.filter((target) => target && !isEnding(target));
    if (first && !graph.isJoin(first) && (others.length > 0 || onLeftArm.has(vertex))) onLeftArm.add(first);
  }

  function hang(block: Block<T>, node: T, child: Vertex<T>, x: number, y: number) {
    const inner = blocks.get(child) as Block<T>;
    hung.set(child.item, { node, x, y });
    block.bands.push(...inner.bands.map((band) => moved(band, x, y)));
    block.lanes.push(...inner.lanes.map((lane) => ({ ...lane, x: lane.x + x })));
    block.bottom = Math.max(block.bottom, y + inner.bottom);
  }

  function spreadExits(vertex: Vertex<T>): Block<T> {
    const node = vertex.item;
    const isFork = vertex.targets.length > 1 || node.labels.some(Boolean);
    const row = node.height + (isFork ? LABELLED_GAP : PLAIN_GAP);
    const placed: Band[] = [];
    const targets = [...[...vertex.targets, ...(vertex === entry ? graph.strays : [])].entries()];
    if (onLeftArm.has(vertex)) targets.sort(([, a], [, b]) => Number(isEnding(b)) - Number(isEnding(a)));
    const columns = targets.map(([exit, target]) => {
      const isBack = target !== undefined && graph.goesBack(vertex, target);
      const child = target && !isBack && !graph.isJoin(target) ? blocks.get(target) : undefined;
      const isLane = target !== undefined && !isBack && !child;
      const own = [strip(0, Math.max(node.labels[exit] ?? 0, 48), node.height, row)];
      const below = child ? child.lanes.map((lane) => strip(lane.x, 2, row + child.bottom, Infinity)) : [];
      if (isLane) below.push(strip(0, 2, row, Infinity));
      const bands = [...own, ...below, ...(child?.bands.map((band) => moved(band, 0, row)) ?? [])];
      const x = clearance(placed, bands, SIDE_GAP);
      placed.push(...bands.map((band) => moved(band, x, 0)));
      return {
        target,
        exit,
        x,
        isBack,
        isLane,
        child,
        rest: [...own, ...below],
        goesOn: isLane || Boolean(child && target?.targets.length),
      };
    });
    // One exit that carries on stays straight; several share the middle.
    const exits = columns.slice(0, vertex.targets.length);
    const onward = exits.some((column) => column.goesOn) ? exits.filter((column) => column.goesOn) : exits;
    const middle = ((onward[0]?.x ?? 0) + (onward.at(-1)?.x ?? 0)) / 2;
    const block: Block<T> = {
      bands: [strip(0, node.width, 0, node.height)],
      bottom: columns.length ? row : node.height + BEND,
      lanes: [],
    };
    for (const { target, exit, isBack, isLane, child, x: offset } of columns) {
      const x = offset - middle;
      if (child && target) hang(block, node, target, x, row);
      if (exit >= vertex.targets.length) continue;
      const fork = node.height + FORK;
      const stop = child ? row : row - (target ? BEND : 28);
      const bends = [
        { node, x: 0, y: node.height },
        { node, x: 0, y: fork },
        { node, x, y: fork },
        { node, x, y: stop },
      ];
      const end = isLane ? "join" : target ? "arrow" : "open";
      const trail: Trail<T> = { from: node, exit, target, bends, end, headX: x, headY: row - 30 };
      trails.push(trail);
      if (isBack) backwards.push(trail);
      if (isLane) block.lanes.push({ trail, x });
    }
    for (const { rest, x } of columns) {
      block.bands.push(
        ...rest.map((band) => moved({ ...band, bottom: Math.min(band.bottom, block.bottom) }, x - middle, 0)),
      );
    }
    return block;
  }

  function addJoin(block: Block<T>, node: T, join: Vertex<T>) {
    const arriving = block.lanes.filter((lane) => lane.trail.target === join);
    const passing = block.lanes.filter((lane) => lane.trail.target !== join);
    const xs = arriving.map((lane) => lane.x);
    const x = Math.min(Math.max(0, Math.min(...xs)), Math.max(...xs));
    const from = block.bottom;
    const aside = from + BEND;
    const meeting = from + BEND * (passing.length ? 2 : 0.5);
    const top = meeting + JOIN_GAP;
    for (const lane of arriving)
      lane.trail.bends.push({ node, x: lane.x, y: meeting }, { node, x, y: meeting }, { node, x, y: meeting + BEND });
    const room = moved(around((blocks.get(join) as Block<T>).bands), x, 0);
    const spanned = [...xs, ...passing.map((lane) => lane.x)];
    for (const side of [-1, 1]) {
      let edge = side < 0 ? -room.left : room.right;
      for (const lane of passing
        .filter((candidate) => (candidate.x < x ? -1 : 1) === side)
        .sort((a, b) => side * (a.x - b.x))) {
        edge = Math.max(edge + LANE_GAP, side * lane.x);
        lane.trail.bends.push({ node, x: lane.x, y: aside }, { node, x: side * edge, y: aside });
        spanned.push((lane.x = side * edge));
      }
    }
    block.bands.push({ top: from, bottom: top, left: Math.min(...spanned) - BEND, right: Math.max(...spanned) + BEND });
    block.lanes = [...passing];
    hang(block, node, join, x, top);
    block.bands.push(...passing.map((lane) => strip(lane.x, 2, top, block.bottom)));
  }

  for (const vertex of graph.order.toReversed()) {
    const block = spreadExits(vertex);
    for (const join of graph.joinsUnder(vertex)) addJoin(block, vertex.item, join);
    blocks.set(vertex, { ...block, bands: simplified(block.bands) });
  }

  const tops = new Map<T, Point>([[entry.item, [0, 0]]]);
  const absolute = ({ node, x, y }: { node: T; x: number; y: number }): Point => {
    const top = tops.get(node);
    return top ? [top[0] + x, top[1] + y] : [x, y];
  };
  for (const { item } of graph.order) {
    const place = hung.get(item);
    if (place) tops.set(item, absolute(place));
  }
  const routes = new Map(
    trails.map((trail) => {
      const { from, exit, end } = trail;
      const head = absolute({ node: from, x: trail.headX, y: trail.headY });
      return [trail, { from, exit, end, head, points: trail.bends.map(absolute) }] as const;
    }),
  );
  const taken = Array.from(tops, ([node, top]) => strip(top[0], node.width, top[1], top[1] + node.height));
  for (const { from, exit, head, points } of routes.values()) {
    taken.push(strip(head[0], Math.max(from.labels[exit] ?? 0, 48), head[1] - 26, head[1] + BEND));
    points.slice(1).forEach((point, index) => taken.push(strip(point[0], 2, (points[index] as Point)[1], point[1])));
  }
  for (const trail of backwards) {
    const target = (trail.target as Vertex<T>).item;
    leadBack(routes.get(trail) as Route<T>, tops.get(target) as Point, target, taken);
  }
  return {
    tops,
    routes: [...routes.values()],
    joins: graph.order.filter(graph.isJoin).map(({ item }) => item),
    bounds: around(taken),
  };
}

/** Takes a link round the side of everything between it and its target. */
function leadBack<T>(route: Route<T>, [targetX, targetTop]: Point, target: Shape, taken: Band[]) {
  const [x, bottom] = route.points.at(-1) as Point;
  const top = targetTop + Math.min(target.height / 2, 32);
  const sourceX = route.points[0]?.[0] ?? x;
  const side = (x === sourceX ? x < targetX : x < sourceX) ? -1 : 1;
  const between = around(taken.filter((band) => band.top <= bottom && band.bottom >= top));
  const lane = (side < 0 ? between.left : between.right) + side * LANE_GAP;
  route.points.push([lane, bottom], [lane, top], [targetX + (side * target.width) / 2, top]);
  taken.push(strip(lane, 2, top, bottom));
}
