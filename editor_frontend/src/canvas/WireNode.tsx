import { Plus } from "lucide-react";
import { memo, useContext } from "react";
import type { Point } from "../flow/layout/arrange";
import { MAX_LABEL_WIDTH } from "../flow/layout/drawing";
import { same } from "../flow/tree";
import { dragSource, dropTarget } from "./dragging";
import { GesturesContext } from "./gestures";
import type { WireData } from "./scene";
import classes from "./WireNode.module.css";

const RADIUS = 12;

function toward([x, y]: Point, [toX, toY]: Point): Point {
  const distance = Math.hypot(toX - x, toY - y);
  const share = Math.min(RADIUS, distance / 2) / distance;
  return [x + (toX - x) * share, y + (toY - y) * share];
}

function roundedPath(points: Point[]): string {
  const parts = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${point.join()}`;
    return after
      ? `L${toward(point, before).join()}Q${point.join()} ${toward(point, after).join()}`
      : `L${point.join()}`;
  });
  return parts.join("");
}

function Arrow({ points }: { points: Point[] }) {
  const [[fromX, fromY], [x, y]] = points.slice(-2) as [Point, Point];
  const angle = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
  return <path className={classes.tip} d="M0,0L-7,-4.5L-7,4.5Z" transform={`translate(${x},${y}) rotate(${angle})`} />;
}

export const WireNode = memo(function WireNode({ data }: { data: WireData }) {
  const gestures = useContext(GesturesContext);
  const { links, label, end, where } = data;
  const { editing, dragged } = gestures ?? {};
  const points = data.points.filter((point, index) => point.join() !== data.points[index - 1]?.join());
  const [left, top] = data.head;
  const only = links.length === 1 ? links[0] : undefined;
  const step = dragged && "step" in dragged ? dragged.step : undefined;
  return (
    <div className={classes.wire} data-taken={data.isTaken || undefined}>
      <svg aria-hidden>
        <path className={classes.line} d={roundedPath(points)} />
        {end === "arrow" && <Arrow points={points} />}
        {end === "open" && <circle className={classes.tip} cx={left} cy={top} r={4} />}
      </svg>
      {label && (
        <span className={classes.label} style={{ left, top: top - 32, maxWidth: MAX_LABEL_WIDTH }} title={label}>
          {label}
        </span>
      )}
      {editing && (
        <button
          type="button"
          className={classes.add}
          style={{ left, top }}
          aria-label={`Add a step ${where}`}
          title={only ? "Add a step here, or drag onto a step to lead there" : "Add a step here"}
          onClick={(event) => editing.onAdd(links, event.currentTarget)}
          {...(only && dragSource(gestures, { link: only }))}
          {...(step !== undefined &&
            dropTarget(gestures, () => editing.onMove(step, links), editing.canMove(step, links)))}
        >
          <Plus size={14} strokeWidth={2.5} aria-hidden />
        </button>
      )}
    </div>
  );
}, same);
