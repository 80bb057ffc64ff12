// What part of the drawing is in view. The whole flow is kept in sight until its reader pans or zooms.
import { useReactFlow } from "@xyflow/react";
import { type RefObject, useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { Drawing } from "../flow/layout/drawing";
import { START } from "./scene";

const [MARGIN, TOP] = [24, 52];
const LEGIBLE = 0.62;
export const MIN_ZOOM = 0.1;

export function useCamera(frame: RefObject<HTMLElement | null>, drawing: Drawing, focus: string | undefined) {
  const { setViewport, getViewport } = useReactFlow();
  const [size, setSize] = useState<string>();
  const [isReady, setReady] = useState(false);
  const isSteered = useRef(false);
  const isPlaced = useRef(false);
  const latest = useRef(drawing);
  useLayoutEffect(() => {
    latest.current = drawing;
  });

  const fit = useCallback(
    (least: number): boolean => {
      const { clientWidth = 0, clientHeight = 0 } = frame.current ?? {};
      const { width, height, boxes } = latest.current;
      const fitting = Math.min(1, (clientWidth - 2 * MARGIN) / width, (clientHeight - TOP - MARGIN) / height);
      const zoom = Math.max(least, fitting);
      if (fitting < least && least === LEGIBLE && isPlaced.current) return false;
      const start = boxes[0];
      const middle = width * zoom > clientWidth && start ? start.x + start.width / 2 : width / 2;
      void setViewport({ x: clientWidth / 2 - middle * zoom, y: TOP, zoom });
      isPlaced.current = true;
      return fitting >= least;
    },
    [frame, setViewport],
  );

  const reveal = useCallback(
    (name: string) => {
      const box = latest.current.boxes.find((one) => !one.caption && (one.step?.name ?? START) === name);
      if (!box || !frame.current) return;
      const { clientWidth, clientHeight } = frame.current;
      const { x, y, zoom } = getViewport();
      const [middle, top] = [(box.x + box.width / 2) * zoom, box.y * zoom];
      const half = (Math.min(box.width, 320) * zoom) / 2;
      const inRow = x + middle - half >= 0 && x + middle + half <= clientWidth;
      const inColumn = y + top >= 0 && y + top + Math.min(box.height + 110, 180) * zoom <= clientHeight;
      if (inRow && inColumn) return;
      void setViewport({ x: inRow ? x : clientWidth / 2 - middle, y: inColumn ? y : clientHeight / 3 - top, zoom });
    },
    [frame, getViewport, setViewport],
  );

  useEffect(() => {
    const element = frame.current as HTMLElement;
    const observer = new ResizeObserver(() => setSize(`${element.clientWidth} ${element.clientHeight}`));
    observer.observe(element);
    return () => observer.disconnect();
  }, [frame]);

  const follow = useEffectEvent(() => {
    const showsAll = !isSteered.current && fit(LEGIBLE);
    if (!showsAll && focus !== undefined) reveal(focus);
  });
  useLayoutEffect(() => {
    if (isReady && size) follow();
  }, [isReady, size, drawing.width, drawing.height, focus]);

  return {
    reveal,
    isReady: isReady && size !== undefined,
    onInit: () => setReady(true),
    steer: () => {
      isSteered.current = true;
    },
    fitAll: () => {
      isSteered.current = true;
      fit(MIN_ZOOM);
    },
  };
}
