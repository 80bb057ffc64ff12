import type { Spot } from "../model";

export type Sides<T> = [base: T, mine: T, theirs: T];
export type Side = "mine" | "theirs";

/** Records that both authors changed one thing, and says whose to keep. A side is undefined where it removed it. */
export type Resolve = (spot: Spot, mine: unknown, theirs: unknown) => Side;

export const mapSides = <T, U>(sides: Sides<T>, change: (side: T, index: number) => U) => sides.map(change) as Sides<U>;
