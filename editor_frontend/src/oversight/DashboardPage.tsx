import { Box, NativeSelect, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { withQuery } from "../api/client";
import { useFlowChoices } from "../api/flows";
import { useGet } from "../api/queries";
import type { Schemas } from "../api/schema";
import { isolated } from "../ui/direction";
import { FlowFilter } from "../ui/FilterInputs";
import { useFilters } from "../ui/filters";
import { LOCALE, plural, showCost, showDuration } from "../flow/format";
import { Page, Section } from "../ui/Page";
import { Pending } from "../ui/States";
import { Caption, Note, PageLink } from "../ui/text";
import { Time } from "../ui/Time";
import { Bars } from "./Bars";
import { OutcomeChart } from "./OutcomeChart";
import { seriesOf, sum } from "./series";

type Dashboard = Schemas["Dashboard"];

const PERIODS = ["7", "30", "90"].map((days) => ({ value: days, label: `The last ${days} days` }));
const REFRESH_MS = 30_000;

export default function DashboardPage() {
  const filters = useFilters();
  const flows = useFlowChoices();
  const [days, flow] = [filters.get("days") || "30", filters.get("flow")];
  const path = withQuery("dashboard/", { days, flow });
  const query = useGet<Dashboard>(["dashboard", path], path, {
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
  const choices = (
    <>
      <FlowFilter w={180} flows={flows} />
      <NativeSelect aria-label="Period" data={PERIODS} {...filters.field("days")} value={days} />
    </>
  );
  return (
    <Page title="Dashboard" actions={choices}>
      {query.data ? <Figures data={query.data} flow={flow} /> : <Pending query={query} />}
    </Page>
  );
}

function Figures({ data, flow }: { data: Dashboard; flow: string }) {
  const ended = sum(data.flows.map((spending) => spending.count));
  const { medianMs } = data.answers;
  const tiles = {
    "Runs ended": ended.toLocaleString(LOCALE),
    "Under way now": data.underWay.toLocaleString(LOCALE),
    "Spent by ended runs": showTotal(sum(data.flows.map((spending) => Number(spending.costMinorUnits)))),
    "Usual time to answer": medianMs === null ? "–" : showWait(medianMs),
  };
  return (
    <>
      <SimpleGrid component="dl" cols={{ base: 2, sm: 4 }} m={0}>
        {Object.entries(tiles).map(([label, figure]) => (
          <Paper key={label} withBorder p="md">
            <Text component="dt" size="sm" c="dimmed">
              {label}
            </Text>
            <Text component="dd" fz={22} fw={650} lh={1.3} className="number">
              {figure}
            </Text>
          </Paper>
        ))}
      </SimpleGrid>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Attention data={data} flow={flow} />
        <Overdue data={data} />
      </SimpleGrid>
      <Section title="Runs by outcome">
        {ended ? (
          <OutcomeChart days={data.days} series={seriesOf(data.outcomes)} />
        ) : (
          <Note>No run ended in this time.</Note>
        )}
      </Section>
      <SimpleGrid cols={{ base: 1, md: 3 }}>
        <Spend by="Flow" counted="Runs" lines={data.flows} none="No run ended in this time." />
        <Spend by="Agent" counted="Calls" lines={data.agents} none="No agent worked in this time." />
        <AnswerTimes answers={data.answers} />
      </SimpleGrid>
    </>
  );
}

// Fractions of a cent matter only while there is nothing else to show.
const showTotal = (minorUnits: number) => showCost(minorUnits < 1 ? minorUnits : Math.round(minorUnits));
const showWait = (ms: number) => (ms < 60_000 ? "Under a minute" : showDuration(ms));

function RunLine({ id, title, children }: { id: string; title: string; children: ReactNode }) {
  return (
    <Box component="li" miw={0}>
      <PageLink href={`/runs/${id}/`} fw={550} lineClamp={1}>
        {isolated(title)}
      </PageLink>
      <Caption lineClamp={2}>{children}</Caption>
    </Box>
  );
}

function Attention({ data, flow }: { data: Dashboard; flow: string }) {
  const all = data.attentionCount > 0 && (
    <PageLink href={withQuery("/runs/", { attention: true, flow })}>{plural(data.attentionCount, "run")}</PageLink>
  );
  return (
    <Section title="Needs attention" aside={all}>
      {!all && <Note>No run needs attention.</Note>}
      <Stack component="ul" className="plain-list" gap="xs">
        {data.attention.map((run) => (
          <RunLine key={run.id} id={run.id} title={run.title}>
            <Time at={run.finishedAt ?? run.startedAt} /> · {run.error?.message}
          </RunLine>
        ))}
      </Stack>
    </Section>
  );
}

function Overdue({ data: { overdue, overdueCount } }: { data: Dashboard }) {
  const shown = overdue.length < overdueCount ? `The oldest ${overdue.length} of ` : "";
  return (
    <Section
      title="Overdue questions"
      aside={overdueCount > 0 && <Note>{shown + plural(overdueCount, "question")}</Note>}
    >
      {!overdueCount && <Note>No question has waited past its reminder or its escalation.</Note>}
      <Stack component="ul" className="plain-list" gap="xs">
        {overdue.map((card) => (
          <RunLine key={card.id} id={card.runId} title={card.runTitle}>
            {card.label} · asked <Time at={card.createdAt} />
            {card.dueAt && (
              <>
                , closes <Time at={card.dueAt} />
              </>
            )}
          </RunLine>
        ))}
      </Stack>
    </Section>
  );
}

type SpendProps = Record<"by" | "counted" | "none", string> & { lines: Schemas["Spending"][] };

function Spend({ by, counted, lines, none }: SpendProps) {
  const bars = lines.map(({ name, count, costMinorUnits }) => ({
    label: name,
    size: Number(costMinorUnits),
    figures: [count.toLocaleString(LOCALE), showTotal(Number(costMinorUnits))],
  }));
  return (
    <Section title={`Spend by ${by.toLowerCase()}`}>
      {lines.length ? <Bars columns={[by, counted, "Cost"]} lines={bars} /> : <Note>{none}</Note>}
    </Section>
  );
}

function AnswerTimes({ answers: { bands, nineInTenMs } }: { answers: Dashboard["answers"] }) {
  const lines = bands.map(({ underMs, cards }, index) => {
    const from = bands[index - 1]?.underMs;
    const label = !from
      ? `Under ${showDuration(underMs ?? 0)}`
      : `${showDuration(from)} ${underMs ? `to ${showDuration(underMs)}` : "or more"}`;
    return { label, size: cards, figures: [cards.toLocaleString(LOCALE)] };
  });
  return (
    <Section title="Time to answer">
      {nineInTenMs === null ? (
        <Note>No question from this time has been answered.</Note>
      ) : (
        <Stack gap="xs">
          <Bars columns={["Waited", "Questions"]} lines={lines} />
          <Note>Nine in ten were answered within {showDuration(Math.max(nineInTenMs, 60_000))}.</Note>
        </Stack>
      )}
    </Section>
  );
}
