import { Stack } from "@mantine/core";
import type { Card } from "../api/schema";
import { Caution } from "../ui/text";
import { useFirst } from "../ui/useFirst";
import { ValueView } from "../ui/ValueView";
import { changedParts } from "./changedParts";

/** Stands under a fact that the requester's correction changed, with its old value. */
export function Changed({ fact }: { fact: Card["reads"][number] }) {
  const [parts, more] = useFirst(changedParts(fact.previous?.value, fact.value, fact), 20);
  return (
    <Caution aria-label="Changed" mt={4}>
      <Stack gap={4}>
        {parts.map(({ labels, shape, was, now }, index) => (
          <div key={index}>
            <b>{labels.length ? labels.join(", ") : "Changed"}:</b>{" "}
            {was === undefined ? "added" : now === undefined ? "removed. It was " : "was "}
            {was !== undefined && <ValueView value={was} field={shape} />}
            {labels.length > 0 && was !== undefined && now !== undefined && (
              <>
                , now <ValueView value={now} field={shape} />
              </>
            )}
          </div>
        ))}
        {more}
      </Stack>
    </Caution>
  );
}
