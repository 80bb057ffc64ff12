// What part of the drawing is in view. The whole flow is kept in sight until its reader pans or zooms.
import { type RefObject, useCallback, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { Drawing } from "../flow/layout/drawing";
import { MIN_ZOOM, type PanZoom, type View, panZoom } from "./panZoom";
import { START } from "./scene";

const [MARGIN, TOP] = [24, 52];
const [LEGIBLE, COMFORTABLE] = [0.6, 0.85];

export function useCamera(paneRef: RefObject<HTMLElement | null>, drawing: Drawing, focus: string | undefined) {
  const [view, setView] = useState<View>();
  const lens = useRef<PanZoom>(null);
  const isSteered = useRef(false);
  const isPlaced = useRef(false);
  const latest = useRef(drawing);
  useLayoutEffect(() => {
    latest.current = drawing;
  });

  const fit = useCallback((least: number): boolean => {
    if (!lens.current) return false;
    const frame = lens.current.view();
    const { width, height, boxes } = latest.current;
    const fitting = Math.min(1, (frame.width - 2 * MARGIN) / width, (frame.height - TOP - MARGIN) / height);
    const isTooLarge = fitting < least && least === LEGIBLE;
    if (isTooLarge && isPlaced.current) return false;
    const zoom = isTooLarge ? COMFORTABLE : Math.max(least, fitting);
    const start = boxes[0];
    const middle = width * zoom > frame.width && start ? start.x + start.width / 2 : width / 2;
    lens.current.place(frame.width / 2 - middle * zoom, TOP, zoom);
    isPlaced.current = frame.width > 0;
    return !isTooLarge;
  }, []);

  const reveal = useCallback((name: string) => {
    const box = latest.current.boxes.find((one) => !one.caption && (one.step?.name ?? START) === name);
    if (!box || !lens.current) return;
    const { x, y, zoom, width, height } = lens.current.view();
    const [middle, top] = [(box.x + box.width / 2) * zoom, box.y * zoom];
    const half = (Math.min(box.width, 320) * zoom) / 2;
    const inRow = x + middle - half >= 0 && x + middle + half <= width;
    const inColumn = y + top >= 0 && y + top + Math.min(box.height + 110, 180) * zoom <= height;
    if (inRow && inColumn) return;
    lens.current.place(inRow ? x : width / 2 - middle, inColumn ? y : height / 3 - top, zoom);
  }, []);

  useLayoutEffect(() => {
    const made = (lens.current = panZoom(paneRef.current as HTMLElement, setView, () => (isSteered.current = true)));
    return made.stop;
  }, [paneRef]);

  const follow = useEffectEvent(() => {
    const showsAll = !isSteered.current && fit(LEGIBLE);
    if (!showsAll && focus !== undefined) reveal(focus);
  });
  useLayoutEffect(() => follow(), [view?.width, view?.height, drawing.width, drawing.height, focus]);

  const fitAll = useCallback(() => {
    isSteered.current = true;
    fit(MIN_ZOOM);
  }, [fit]);
  const zoomBy = useCallback((factor: number) => lens.current?.zoomBy(factor), []);
  const centreOn = useCallback((x: number, y: number) => lens.current?.centreOn(x, y), []);
  return { view, reveal, fitAll, zoomBy, centreOn };
}
