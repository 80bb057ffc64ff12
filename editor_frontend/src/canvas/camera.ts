// What part of the drawing is in view. The whole flow is kept in sight until its reader pans or zooms.
import { useReactFlow } from "@xyflow/react";
import { type RefObject, useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { Drawing } from "../flow/layout/drawing";
import { START } from "./scene";

const [MARGIN, TOP] = [24, 52];
const [LEGIBLE, COMFORTABLE] = [0.6, 0.85];
export const MIN_ZOOM = 0.1;

export function useCamera(frameRef: RefObject<HTMLElement | null>, drawing: Drawing, focus: string | undefined) {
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
      const { clientWidth = 0, clientHeight = 0 } = frameRef.current ?? {};
      const { width, height, boxes } = latest.current;
      const fitting = Math.min(1, (clientWidth - 2 * MARGIN) / width, (clientHeight - TOP - MARGIN) / height);
      const isTooLarge = fitting < least && least === LEGIBLE;
      if (isTooLarge && isPlaced.current) return false;
      const zoom = isTooLarge ? COMFORTABLE : Math.max(least, fitting);
      const start = boxes[0];
      const middle = width * zoom > clientWidth && start ? start.x + start.width / 2 : width / 2;
      void setViewport({ x: clientWidth / 2 - middle * zoom, y: TOP, zoom });
      isPlaced.current = true;
      return !isTooLarge;
    },
    [frameRef, setViewport],
  );

  const reveal = useCallback(
    (name: string) => {
      const box = latest.current.boxes.find((one) => !one.caption && (one.step?.name ?? START) === name);
      if (!box || !frameRef.current) return;
      const { clientWidth, clientHeight } = frameRef.current;
      const { x, y, zoom } = getViewport();
      const [middle, top] = [(box.x + box.width / 2) * zoom, box.y * zoom];
      const half = (Math.min(box.width, 320) * zoom) / 2;
      const inRow = x + middle - half >= 0 && x + middle + half <= clientWidth;
      const inColumn = y + top >= 0 && y + top + Math.min(box.height + 110, 180) * zoom <= clientHeight;
      if (inRow && inColumn) return;
      void setViewport({ x: inRow ? x : clientWidth / 2 - middle, y: inColumn ? y : clientHeight / 3 - top, zoom });
    },
    [frameRef, getViewport, setViewport],
  );

  useEffect(() => {
    const element = frameRef.current as HTMLElement;
    const observer = new ResizeObserver(() => setSize(`${element.clientWidth} ${element.clientHeight}`));
    observer.observe(element);
    return () => observer.disconnect();
  }, [frameRef]);

  const follow = useEffectEvent(() => {
    const showsAll = !isSteered.current && fit(LEGIBLE);
    if (!showsAll && focus !== undefined) reveal(focus);
  });
  useLayoutEffect(() => {
    if (isReady && size) follow();
  }, [isReady, size, drawing.width, drawing.height, focus]);

  const steer = useCallback(() => {
    isSteered.current = true;
  }, []);
  const fitAll = useCallback(() => {
    steer();
    fit(MIN_ZOOM);
  }, [steer, fit]);
  const onInit = useCallback(() => setReady(true), []);
  return { reveal, steer, fitAll, onInit, isReady: isReady && size !== undefined };
}
