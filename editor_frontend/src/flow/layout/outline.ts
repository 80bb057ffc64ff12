// The outline of what hangs under a node, as rectangles, so that neighbours can be packed close.

export interface Band {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

// Far below a node the outline may be rough. That keeps the cost of each node constant.
const EXACT_BANDS = 24;

export const moved = (band: Band, x: number, y: number): Band => ({
  top: band.top + y,
  bottom: band.bottom + y,
  left: band.left + x,
  right: band.right + x,
});

export function around(bands: Band[]): Band {
  const all = { top: Infinity, bottom: -Infinity, left: Infinity, right: -Infinity };
  for (const band of bands) {
    all.top = Math.min(all.top, band.top);
    all.bottom = Math.max(all.bottom, band.bottom);
    all.left = Math.min(all.left, band.left);
    all.right = Math.max(all.right, band.right);
  }
  return all;
}

export function simplified(bands: Band[]): Band[] {
  if (bands.length <= EXACT_BANDS) return bands;
  const sorted = bands.toSorted((a, b) => a.top - b.top);
  return [...sorted.slice(0, EXACT_BANDS), around(sorted.slice(EXACT_BANDS))];
}

/** How far right `bands` must move to clear those already placed. */
export function clearance(placed: Band[], bands: Band[], gap: number): number {
  let offset = 0;
  for (const a of placed) {
    for (const b of bands) if (a.top < b.bottom && b.top < a.bottom) offset = Math.max(offset, a.right + gap - b.left);
  }
  return offset;
}
