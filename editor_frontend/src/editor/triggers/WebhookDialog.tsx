import { Checkbox, NativeSelect, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { ActionDialog } from "../../ui/FormDialog";
import { refreshTriggers, saveTrigger, type DialogProps } from "./triggers";

const WAIT_SECONDS = 30;
const KEYS = [
  { value: "", label: "The sender’s own delivery id, if it gives one" },
  { value: "header", label: "Another header" },
  { value: "field", label: "A value in what is sent" },
];

export function WebhookDialog(props: DialogProps) {
  const { flowId, trigger, onClose } = props;
  const old = trigger?.webhook;
  const [signed, setSigned] = useInputState(old?.signed ?? false);
  const [secret, setSecret] = useInputState("");
  const [keyIn, setKeyIn] = useInputState(old?.keyHeader ? "header" : old?.keyField ? "field" : "");
  const [key, setKey] = useInputState(old?.keyHeader ?? old?.keyField ?? "");
  const [waits, setWaits] = useInputState(!!old?.waitSeconds);
  const settings = {
    ...(!signed ? { signingSecret: null } : secret && { signingSecret: secret }),
    keyHeader: keyIn === "header" ? key : null,
    keyField: keyIn === "field" ? key : null,
    waitSeconds: waits ? old?.waitSeconds || WAIT_SECONDS : 0,
  };
  const save = () => saveTrigger("webhook", props, settings).then(() => refreshTriggers(flowId));
  return (
    <ActionDialog
      title={trigger ? "Change the webhook" : "Add a webhook"}
      action="Save the webhook"
      ready={(!signed || !!secret.trim() || !!old?.signed) && (!keyIn || !!key.trim())}
      call={save}
      onClose={onClose}
    >
      <Checkbox
        label="Accept only signed requests"
        description="For a sender that signs with a shared secret, as GitHub, Stripe and Shopify do."
        checked={signed}
        onChange={setSigned}
      />
      {signed && (
        <TextInput
          label="Signing secret"
          description={old?.signed ? "Leave it empty to keep the present one." : "It is not shown again."}
          autoComplete="off"
          spellCheck={false}
          value={secret}
          onChange={setSecret}
        />
      )}
      <NativeSelect
        label="Tell repeats by"
        description="What is sent twice starts one run."
        data={KEYS}
        value={keyIn}
        onChange={setKeyIn}
      />
      {keyIn && (
        <TextInput
          label={keyIn === "header" ? "Name of the header" : "Name of the value"}
          placeholder={keyIn === "header" ? "X-GitHub-Delivery" : "id"}
          value={key}
          onChange={setKey}
        />
      )}
      <Checkbox
        label="Answer with the run's result"
        description={`The sender waits up to ${old?.waitSeconds || WAIT_SECONDS} seconds for it.`}
        checked={waits}
        onChange={setWaits}
      />
    </ActionDialog>
  );
}
