import { Box, SimpleGrid } from "@mantine/core";
import type { Json } from "../api/json";
import { Caption, Subheading } from "../ui/text";
import { Unfolded } from "../ui/useFirst";
import { ValueView } from "../ui/ValueView";
import { differences } from "./differences";

/** Each setting of a flow, agent or team that differs, as it was and as it is. `before` is null for a first version. */
export function ExactChanges({ before, after }: { before: Json; after: Json }) {
  return (
    <Unfolded value={Infinity}>
      {differences(before, after).map((difference, index) => (
        <Box key={index}>
          <Subheading>{difference.label}</Subheading>
          <SimpleGrid cols={{ base: 1, xs: before ? 2 : 1 }} spacing="xs">
            {before && <Side title="Before" value={difference.before} />}
            <Side title={before ? "After" : ""} value={difference.after} />
          </SimpleGrid>
        </Box>
      ))}
    </Unfolded>
  );
}

function Side({ title, value }: { title: string; value: Json | undefined }) {
  return (
    <Box fz="sm" miw={0}>
      <Caption>{title}</Caption>
      {value === undefined ? "Not there" : <ValueView value={value} />}
    </Box>
  );
}
