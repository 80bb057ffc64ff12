import { Box, Container, Group, Paper, Stack, Title } from "@mantine/core";
import { useId, type ReactNode } from "react";
import { isolated } from "./direction";
import { Note } from "./text";
import { useTitle } from "./title";

interface PageProps {
  title: string;
  about?: ReactNode;
  above?: ReactNode;
  badge?: ReactNode;
  actions?: ReactNode;
  width?: number;
  children: ReactNode;
}

export function Page({ title, about, above, badge, actions, width = 1120, children }: PageProps) {
  useTitle(title);
  return (
    <Container size={width} py={{ base: "md", sm: "xl" }}>
      <Stack gap="md">
        <Group justify="space-between" align="flex-end">
          <Box miw={0} flex="1 1 260px">
            {above}
            <Group gap="sm">
              <Title order={1} fz={26}>
                {isolated(title)}
              </Title>
              {badge}
            </Group>
            {about && <Note mt={4}>{about}</Note>}
          </Box>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
        {children}
      </Stack>
    </Container>
  );
}

interface SectionProps {
  title: string;
  aside?: ReactNode;
  /** Stacks the children this far apart. */
  gap?: "xs" | "sm";
  children: ReactNode;
}

export function Section({ title, aside, gap, children }: SectionProps) {
  const id = useId();
  return (
    <Paper component="section" aria-labelledby={id} withBorder p="md" miw={0}>
      <Group justify="space-between" mb="sm" wrap="nowrap">
        <Title order={2} fz="md" id={id}>
          {title}
        </Title>
        {aside}
      </Group>
      {gap ? <Stack gap={gap}>{children}</Stack> : children}
    </Paper>
  );
}
