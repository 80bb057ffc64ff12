// Where to look at a drawing from.
import type { Box, Drawing } from "../flow/layout/drawing";
import type { Area, View } from "./panZoom";
import { START, type WireData } from "./scene";

/** Below this the steps' words are hard to read, so only the reader zooms out further. */
export const READABLE = 0.9;
/** Above and below there is room for the buttons that lie on the canvas. */
const [MARGIN, TOP, BOTTOM] = [24, 52, 56];
const [PLUS, BADGE] = [32, 12];
/** A container is shown by its head, and a step together with its exits. */
const [HEAD_WIDTH, EXITS_HEIGHT, MOST_HEIGHT] = [320, 110, 180];

export type Framed = Area & Partial<Pick<Box, "step">>;

export const boxOf = ({ boxes }: Drawing, name: string | undefined) =>
  name === undefined ? undefined : boxes.find((box) => !box.caption && (box.step?.name ?? START) === name);

export const areaOfPlus = (wire: Area, { head: [x, y] }: WireData): Area => ({
  x: wire.x + x - PLUS / 2,
  y: wire.y + y - PLUS / 2,
  width: PLUS,
  height: PLUS,
});

/** Fits the drawing at a zoom of `least` or more. What is still too large stays where it is, within its edges. */
export function fitted(view: View, { width, height }: Drawing, least: number): View {
  const [across, down] = [view.width - 2 * MARGIN, view.height - TOP - BOTTOM];
  const zoom = Math.max(least, Math.min(1, across / width, down / height));
  const [spareX, spareY] = [across - width * zoom, down - height * zoom];
  const x = spareX > -1 ? MARGIN + spareX / 2 : Math.min(MARGIN, Math.max(view.x, MARGIN + spareX));
  const y = spareY > -1 ? TOP : Math.min(TOP, Math.max(view.y, TOP + spareY));
  return { ...view, zoom, x, y };
}

/** The view is left as it is if the box is in it. */
export function showing(view: View, box: Framed | undefined): View {
  if (!box) return view;
  const { x, y, zoom, width, height } = view;
  const [middle, top] = [(box.x + box.width / 2) * zoom, box.y * zoom];
  const half = (Math.min(box.width, HEAD_WIDTH) * zoom) / 2;
  const inRow = x + middle - half >= 0 && x + middle + half <= width;
  const hasExits = box.step !== undefined && box.step?.kind !== "done";
  const tall = Math.min(box.height + (hasExits ? EXITS_HEIGHT : 0), MOST_HEIGHT);
  const inColumn = y + top >= BADGE && y + top + tall * zoom <= height;
  return { ...view, x: inRow ? x : width / 2 - middle, y: inColumn ? y : Math.min(TOP, height / 3 - top) };
}
