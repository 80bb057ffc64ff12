import { Checkbox, Menu, TextInput } from "@mantine/core";
import { Bookmark, Check, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { useMe } from "../api/people";
import { invalidate, useGetAll } from "../api/queries";
import type { Schemas } from "../api/schema";
import { SecondaryButton } from "../ui/buttons";
import { ActionDialog, Confirm } from "../ui/FormDialog";
import { nameOf } from "../ui/names";
import { Faint, Note } from "../ui/text";
import { useView } from "./register";

type View = Schemas["RegisterView"];

export function Views({ flowId, mayEdit }: { flowId: string; mayEdit: boolean }) {
  const me = useMe().name;
  const { url, whole } = useView();
  const path = `flows/${flowId}/register/views/`;
  const query = useGetAll<View>(["register-views", flowId], path);
  const views = query.data ?? [];
  const [dialog, setDialog] = useState<"save" | View>();
  const isShown = (view: View) =>
    Object.keys({ ...view.query, ...whole }).every((key) => view.query[key] === whole[key]);
  const current = views.find(isShown);
  const changing = async (call: Promise<unknown>) => {
    await call;
    await invalidate(["register-views"]);
  };
  const close = () => setDialog(undefined);
  return (
    <>
      <Menu position="bottom-end" shadow="md" width={260}>
        <Menu.Target>
          <SecondaryButton leftSection={<Bookmark size={16} />} maw={260}>
            {current ? `View: ${current.name}` : "Views"}
          </SecondaryButton>
        </Menu.Target>
        <Menu.Dropdown>
          {query.error && <Menu.Label>{query.error.message}</Menu.Label>}
          <Menu.Item onClick={() => url.only({})}>All requests</Menu.Item>
          {views.map((view) => (
            <Menu.Item
              key={view.id}
              rightSection={view === current && <Check size={14} />}
              onClick={() => url.only(view.query)}
            >
              {view.name} {view.shared && <Faint>(shared by {view.owner === me ? "you" : nameOf(view.owner)})</Faint>}
            </Menu.Item>
          ))}
          <Menu.Divider />
          <Menu.Item leftSection={<Plus size={16} />} onClick={() => setDialog("save")}>
            Save this view
          </Menu.Item>
          {current && (current.owner === me || mayEdit) && (
            <Menu.Item leftSection={<Trash2 size={16} />} onClick={() => setDialog(current)}>
              Remove this view
            </Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
      {dialog === "save" && (
        <SaveDialog
          taken={views.filter(({ owner }) => owner === me).map(({ name }) => name)}
          save={(view) => changing(api.post(path, { ...view, query: whole }))}
          onClose={close}
        />
      )}
      {typeof dialog === "object" && (
        <Confirm
          title={`Remove “${dialog.name}”?`}
          action="Remove"
          call={() => changing(api.delete(`${path}${dialog.id}/`))}
          onClose={close}
        >
          {dialog.shared ? "It goes for everyone." : "Only you have it."} No request changes.
        </Confirm>
      )}
    </>
  );
}

interface SaveProps {
  taken: string[];
  save: (view: { name: string; shared: boolean }) => Promise<void>;
  onClose: () => void;
}

function SaveDialog({ taken, save, onClose }: SaveProps) {
  const [name, setName] = useState("");
  const [shared, setShared] = useState(false);
  return (
    <ActionDialog
      title="Save this view"
      action={taken.includes(name.trim()) ? "Replace your view of this name" : "Save"}
      ready={!!name.trim()}
      call={() => save({ name, shared })}
      done="The view is saved."
      onClose={onClose}
    >
      <Note>It keeps the search, the filters, the order, the columns and the grouping.</Note>
      <TextInput label="Name" data-autofocus value={name} onChange={(event) => setName(event.currentTarget.value)} />
      <Checkbox
        label="Share it with everyone who sees this register"
        checked={shared}
        onChange={() => setShared(!shared)}
      />
    </ActionDialog>
  );
}
