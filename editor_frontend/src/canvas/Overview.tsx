import { type PointerEvent, useMemo } from "react";
import type { Drawing } from "../flow/layout/drawing";
import classes from "./canvas.module.css";
import { type Area, wheelZoom } from "./panZoom";

interface Props {
  drawing: Drawing;
  inView: Area;
  centreOn: (x: number, y: number) => void;
  zoomBy: (factor: number) => void;
}

const MARGIN = 80;

const outline = ({ x, y, width, height }: Area) => `M${x},${y}h${width}v${height}h${-width}z`;

/** The whole flow in small. Pressing or dragging in it takes the view there. */
export function Overview({ drawing, inView, centreOn, zoomBy }: Props) {
  const steps = useMemo(() => drawing.boxes.map((box) => (box.caption ? "" : outline(box))).join(""), [drawing]);
  const follow = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent<SVGSVGElement>) => {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
    centreOn(Math.max(0, Math.min(x, drawing.width)), Math.max(0, Math.min(y, drawing.height)));
  };
  return (
    <svg
      className={classes.map}
      role="img"
      aria-label="Overview of the flow"
      viewBox={[-MARGIN, -MARGIN, drawing.width + 2 * MARGIN, drawing.height + 2 * MARGIN].join(" ")}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        follow(event);
      }}
      onPointerMove={follow}
      onWheel={(event) => zoomBy(2 ** wheelZoom(event.nativeEvent))}
    >
      <path className={classes.mini} d={steps} />
      <path className={classes.inView} d={outline(inView)} />
    </svg>
  );
}
