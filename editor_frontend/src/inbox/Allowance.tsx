import { Alert } from "@mantine/core";
import { Stamp } from "lucide-react";
import type { Card } from "../api/schema";
import { TypedText } from "../ui/text";

/** What the approving answer lets happen, where an approval rule relies on the card. */
export function Allowance({ card: { allows } }: { card: Card }) {
  if (!allows.length) return null;
  return (
    <Alert role="note" p="xs" icon={<Stamp size={18} />}>
      {allows.map((sentence, index) => (
        <TypedText key={index}>{sentence}</TypedText>
      ))}
    </Alert>
  );
}
