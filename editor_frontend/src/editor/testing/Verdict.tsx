import { Box, Group, Text, ThemeIcon } from "@mantine/core";
import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import type { TestVerdict } from "../../api/schema";
import { plural } from "../../flow/format";

export function tally(verdicts: TestVerdict[]): string {
  const failing = verdicts.filter((verdict) => !verdict.passed).length;
  if (failing) return `${failing} of ${plural(verdicts.length, "test")} ${failing === 1 ? "fails" : "fail"}.`;
  return verdicts.length === 1 ? "The one test passes." : `All ${verdicts.length} tests pass.`;
}

export function Verdict({
  verdict: { name, passed, mismatches },
  children,
}: {
  verdict: TestVerdict;
  children?: ReactNode;
}) {
  return (
    <Group component="li" gap="xs" wrap="nowrap" align="flex-start" py={4}>
      <ThemeIcon
        size={20}
        mt={1}
        radius="xl"
        variant="light"
        color={passed ? "teal" : "red"}
        role="img"
        aria-label={passed ? "Passes" : "Fails"}
      >
        {passed ? <Check size={13} /> : <X size={13} />}
      </ThemeIcon>
      <Box flex={1} miw={0}>
        <Text size="sm">{name}</Text>
        {mismatches.map((sentence, index) => (
          <Text key={index} size="xs" c="red">
            {sentence}
          </Text>
        ))}
      </Box>
      {children}
    </Group>
  );
}
