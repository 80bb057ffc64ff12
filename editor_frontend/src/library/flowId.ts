const LONGEST = 60;

/** An id that reads like the name. After a collision, a later attempt gets a random ending. */
export function flowIdFor(name: string, attempt: number): string {
  const words = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const stem = words?.join("-").slice(0, LONGEST) ?? "flow";
  return attempt ? `${stem}-${Math.random().toString(36).slice(2, 6)}` : stem;
}
