import { useLayoutEffect, useRef, useState } from "react";

/** Whether a box is wide enough for what it first held. While it is not, the caller fills it with something narrower. */
export function useFits() {
  const box = useRef<HTMLDivElement>(null);
  const [needed, setNeeded] = useState<number>();
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const measure = () => {
      const { clientWidth, scrollWidth } = element;
      if (needed === undefined && scrollWidth > clientWidth) setNeeded(scrollWidth);
      if (needed !== undefined && clientWidth >= needed) setNeeded(undefined);
    };
    measure();
    const observer = new ResizeObserver(measure);
    for (const part of [element, ...element.children]) observer.observe(part);
    return () => observer.disconnect();
  }, [needed]);
  return [box, needed === undefined] as const;
}
