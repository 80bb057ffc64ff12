/** Text that runs from right to left, in a line that runs from left to right. */

const RIGHT_TO_LEFT = String.raw`[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]`;
/** From one such letter to the last before another script's, or before the line ends. */
const STRETCH = new RegExp(String.raw`${RIGHT_TO_LEFT}(?:[^\p{L}\n]{0,100}?${RIGHT_TO_LEFT}){0,2000}`, "gu");
const OVERRIDES = /[\u202a-\u202e\u2066-\u2069]/g;

/**
 * Keeps an Arabic or Hebrew name from drawing in the sum or the time that follows it. A title comes already filled in,
 * so the name is found by its letters. Only for showing: it adds invisible marks.
 */
export const isolated = (text: string) => text.replace(OVERRIDES, "").replace(STRETCH, "\u2067$&\u2069");
