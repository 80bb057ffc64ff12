import { Button, Stack, Switch, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../api/client";
import { useMe } from "../../api/people";
import { invalidate } from "../../api/queries";
import type { Schemas } from "../../api/schema";
import { submitting } from "../../ui/FormDialog";
import { notifyDone } from "../../ui/notify";
import { Section } from "../../ui/Page";
import { Failure } from "../../ui/States";
import { Holidays } from "./Holidays";
import { ZoneSelect } from "./ZoneSelect";

export function Preferences() {
  // Only what was touched is sent, so that a page left open undoes nobody else's change.
  const [changes, setChanges] = useState<Partial<Schemas["WorkspaceSummary"]>>({});
  const shown = { ...useMe().workspace, ...changes };
  const change = (part: typeof changes) => setChanges({ ...changes, ...part });
  const save = useMutation({
    mutationFn: () => api.patch("workspace/", changes),
    onSuccess: async () => {
      await invalidate(["me"]);
      setChanges({});
      notifyDone("The settings are saved.");
    },
  });
  return (
    <Section title="Settings">
      <form onSubmit={submitting(() => save.mutate())}>
        <Stack>
          <TextInput
            label="Name"
            value={shown.name}
            onChange={(event) => change({ name: event.currentTarget.value })}
          />
          <ZoneSelect value={shown.timezone} onChange={(timezone) => change({ timezone })} />
          <Holidays days={shown.holidays} onChange={(holidays) => change({ holidays })} />
          <Switch
            label="A second person approves each publish"
            description="For flows, agents and teams. It takes another author or admin, who had no hand in the changes. Until then, the new version can be tested but not run."
            checked={shown.secondPersonPublishes}
            onChange={(event) => change({ secondPersonPublishes: event.currentTarget.checked })}
          />
          <Failure error={save.error} />
          <Button type="submit" ml="auto" disabled={!Object.keys(changes).length} loading={save.isPending}>
            Save settings
          </Button>
        </Stack>
      </form>
    </Section>
  );
}
