// Dragging and the wheel move the view; a pinch, or the wheel with Ctrl, zooms it.
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";

export const MIN_ZOOM = 0.1;
const MAX_ZOOM = 1.5;
const [LINE_HEIGHT, CLICK_SLIP] = [20, 3];

/** Where the drawing's corner is in the pane, and the pane's size, in the screen's pixels. */
export interface View {
  x: number;
  y: number;
  zoom: number;
  width: number;
  height: number;
}

export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The part of the drawing that is in view. */
export const areaOf = ({ x, y, zoom, width, height }: View): Area => ({
  x: -x / zoom,
  y: -y / zoom,
  width: width / zoom,
  height: height / zoom,
});

const inPixels = (event: WheelEvent, delta: number) => delta * (event.deltaMode ? LINE_HEIGHT : 1);

/** The power of two to zoom by. A pinch comes as many small turns, and a mouse's notch as one large one. */
export const wheelZoom = (event: WheelEvent) => Math.max(-0.3, Math.min(0.3, -inPixels(event, event.deltaY) / 50));

const zooms = (event: WheelEvent) => event.ctrlKey || event.metaKey;

const isInScrollingPage = (pane: Element) => pane.closest("[data-scrolls=page]") !== null;

/** Steps cover most of a small screen, so a finger may start anywhere. A mouse drags what can be dragged. */
function movesView(pane: Element, event: MouseEvent | TouchEvent): boolean {
  if (event instanceof WheelEvent) return zooms(event);
  if (event instanceof MouseEvent) return !event.button && !(event.target as Element).closest("[draggable]");
  return event.touches.length > 1 || !isInScrollingPage(pane);
}

/**
 * `onUserMove` is called when the reader moves the view, and not when `place` does.
 * Inside an element marked `data-scrolls="page"`, a single finger and a plain turn of the wheel are left to the page.
 */
export function panZoom(pane: HTMLElement, onView: (view: View) => void, onUserMove: () => void) {
  // Kept, because reading it from the page in the middle of an edit would force a layout.
  let size = { width: pane.clientWidth, height: pane.clientHeight };
  const view = (): View => {
    const { x, y, k } = zoomTransform(pane);
    return { x, y, zoom: k, ...size };
  };
  const behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([MIN_ZOOM, MAX_ZOOM])
    .extent((): [[number, number], [number, number]] => [
      [0, 0],
      [size.width, size.height],
    ])
    .clickDistance(CLICK_SLIP)
    .wheelDelta(wheelZoom)
    .filter((event: MouseEvent | TouchEvent) => movesView(pane, event))
    .on("zoom", ({ sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      if (sourceEvent) onUserMove();
      onView(view());
    });
  const selection = select(pane).call(behaviour).on("dblclick.zoom", null);

  function scroll(event: WheelEvent) {
    if (!zooms(event) && isInScrollingPage(pane)) return;
    // At the end of its range a zoom is left to the browser, which would zoom the page.
    event.preventDefault();
    if (zooms(event)) return;
    const { deltaX, deltaY, shiftKey } = event;
    const [across, down] = shiftKey && !deltaX ? [deltaY, 0] : [deltaX, deltaY];
    const scale = -1 / view().zoom;
    onUserMove();
    behaviour.translateBy(selection, inPixels(event, across) * scale, inPixels(event, down) * scale);
  }
  selection.on("wheel.scroll", scroll, { passive: false });

  const observer = new ResizeObserver(() => {
    if (pane.clientWidth === size.width && pane.clientHeight === size.height) return;
    size = { width: pane.clientWidth, height: pane.clientHeight };
    onView(view());
  });
  observer.observe(pane);

  return {
    view,
    place({ x, y, zoom: k }: View) {
      const now = view();
      if (x !== now.x || y !== now.y || k !== now.zoom)
        behaviour.transform(selection, zoomIdentity.translate(x, y).scale(k));
    },
    zoomBy(factor: number) {
      onUserMove();
      behaviour.scaleBy(selection, factor);
    },
    centreOn(x: number, y: number) {
      onUserMove();
      behaviour.translateTo(selection, x, y);
    },
    stop: () => {
      observer.disconnect();
      selection.on(".zoom .scroll", null);
    },
  };
}

export type PanZoom = ReturnType<typeof panZoom>;
