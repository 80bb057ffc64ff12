import { Group } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import type { Schemas } from "../api/schema";
import { same } from "../flow/tree";
import { CallButton } from "../ui/buttons";
import { notifyDone, notifyFailure } from "../ui/notify";
import { Caption } from "../ui/text";
import { hasNews, RulesSaved } from "./RulesDialog";
import { rulesOf, sendRules } from "./saving";
import { type Rule, ruleInWords, type Target } from "./wording";

/** A name may end in an amount, which must not be counted up. */
function freeName(wanted: string, rules: Rule[], count = 1): string {
  const name = count > 1 ? `${wanted} (${count})` : wanted;
  return rules.some((rule) => rule.name === name) ? freeName(wanted, rules, count + 1) : name;
}

/** Turns what a flow does already into a rule, which then holds for every flow. */
export function MakeRule({ safeguard: { connection, table, rule: offered } }: { safeguard: Schemas["Safeguard"] }) {
  const target: Target = table ? { kind: "table", name: table } : { kind: "connection", name: connection ?? "" };
  const rule = offered as unknown as Rule;
  const isThis = (other: Rule) => ruleInWords(other) === ruleInWords(rule) && same(other.shown ?? [], rule.shown ?? []);
  const present = useQuery({ queryKey: ["rules", target], queryFn: () => rulesOf(target) });
  const make = useMutation({
    mutationFn: async () => {
      // A second press, after a lost reply or from another tab, adds nothing.
      const rules = await rulesOf(target);
      const name = freeName(rule.name, rules);
      return sendRules(target, { rules: rules.some(isThis) ? rules : [...rules, { ...rule, name }] });
    },
    onSuccess: (saved) => hasNews(saved) || notifyDone(`The rule is set. ${ruleInWords(rule)}`),
    onError: notifyFailure,
  });
  if (make.data && hasNews(make.data)) return <RulesSaved saved={make.data} onClose={make.reset} />;
  if (!present.data) return null;
  if (present.data.some(isThis)) return <Caption>This is a rule</Caption>;
  return (
    <Group gap="xs" w="100%" wrap="nowrap" align="flex-start">
      <CallButton variant="default" size="xs" flex="none" mutation={make}>
        Make this a rule
      </CallButton>
      <Caption>For every flow: {ruleInWords(rule)}</Caption>
    </Group>
  );
}
