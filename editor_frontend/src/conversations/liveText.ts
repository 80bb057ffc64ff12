/** The replies that are being written, as the socket has told them so far. */
import type { Push } from "../api/socket";

interface Writing {
  call: string;
  text: string;
  /** Where the next piece belongs. */
  end: number;
  /** The event with which the model's call ended. A transcript as new as that holds the reply. */
  endedAt?: number;
}

export type Writings = ReadonlyMap<number, Writing>;

export function withPush(writings: Writings, push: Push): Writings {
  if (push.type === "event") {
    const { type, transcript, seq } = push.event;
    const writing = type === "agent-spent" && transcript != null && writings.get(transcript);
    return writing && !writing.endedAt ? new Map(writings).set(transcript, { ...writing, endedAt: seq }) : writings;
  }
  if (push.type !== "text") return writings;
  const known = writings.get(push.transcript);
  const before = known?.call === push.call && push.offset > 0 ? known : { text: "", end: 0 };
  if (push.offset < before.end) return writings;
  const text = before.text + (push.offset > before.end ? "… " : "") + push.text;
  const end = push.offset + push.text.length;
  return new Map(writings).set(push.transcript, { ...before, call: push.call, text, end });
}
