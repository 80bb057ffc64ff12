import type { DragEvent, HTMLAttributes } from "react";
import type { Dragged, Gestures } from "./gestures";

export function dragSource(gestures: Gestures | null, dragged: Dragged): HTMLAttributes<HTMLElement> {
  if (!gestures?.editing) return {};
  return {
    draggable: true,
    onDragStart(event: DragEvent) {
      event.dataTransfer.effectAllowed = "move";
      event.dataTransfer.setData("application/x-flowstudio", "");
      gestures.setDragged(dragged);
    },
    onDragEnd: () => gestures.setDragged(undefined),
  };
}

export function dropTarget(gestures: Gestures | null, drop: (() => void) | undefined, isInviting = true) {
  if (!drop) return {};
  return {
    "data-droppable": isInviting || undefined,
    onDragEnter: (event: DragEvent) => event.preventDefault(),
    onDragOver: (event: DragEvent) => event.preventDefault(),
    onDrop(event: DragEvent) {
      event.preventDefault();
      gestures?.setDragged(undefined);
      drop();
    },
  };
}
