import { Button, Modal, NavLink, Paper } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ChevronRight, Plug, Plus } from "lucide-react";
import { useEffect, useState } from "react";
import { api } from "../api/client";
import { giverOf, useTools } from "../tools/catalog";
import { notifyDone, notifyFailure } from "../ui/notify";
import { Page } from "../ui/Page";
import { ListTable } from "../ui/PagedList";
import { Empty, Pending } from "../ui/States";
import { ConnectionDialog } from "./ConnectionDialog";
import { ConnectionRow } from "./ConnectionRow";
import { connectionsQuery, kindsQuery, refreshConnections, type Connection, type Kind } from "./queries";

/** A service sends the admin back here after a sign-in, with its answer in the address. */
function useSignInReturn() {
  useEffect(() => {
    const answer = new URLSearchParams(location.search);
    const [state, code] = [answer.get("state"), answer.get("code")];
    if (!state) return;
    history.replaceState(null, "", location.pathname);
    if (!code) return notifyFailure("The service did not let you sign in.");
    api.post<Connection>("connection-sign-ins/", { state, code }).then(({ name }) => {
      notifyDone(`“${name}” is signed in.`);
      return refreshConnections();
    }, notifyFailure);
  }, []);
}

export default function ConnectionsPage() {
  const connections = useQuery(connectionsQuery);
  const kinds = useQuery(kindsQuery);
  const tools = useTools();
  const [adding, setAdding] = useState<{ kind?: Kind }>();
  const close = () => setAdding(undefined);
  useSignInReturn();
  return (
    <Page
      title="Connections"
      about="The services and AI models that flows may use. Secrets are encrypted, and never shown again."
      actions={
        <Button leftSection={<Plus size={16} />} disabled={!kinds.data} onClick={() => setAdding({})}>
          Add a connection
        </Button>
      }
    >
      {!connections.data || !kinds.data ? (
        <Pending query={connections.data ? kinds : connections} />
      ) : connections.data.length === 0 ? (
        <Paper withBorder>
          <Empty icon={<Plug />} title="Nothing is connected yet">
            Enter a service’s key here once. Authors can then use the service without ever seeing the key.
          </Empty>
        </Paper>
      ) : (
        <ListTable columns={["Connection", "May be used by", "Approval rules", "Tools", "Actions"]}>
          {connections.data.map((connection) => (
            <ConnectionRow
              key={connection.name}
              connection={connection}
              kind={kinds.data.find(({ name }) => name === connection.kind)}
              tools={tools.filter((tool) => giverOf(tool) === connection.name)}
            />
          ))}
        </ListTable>
      )}
      {adding?.kind && <ConnectionDialog kind={adding.kind} onClose={close} />}
      {adding && !adding.kind && (
        <KindDialog kinds={kinds.data ?? []} onChoose={(kind) => setAdding({ kind })} onClose={close} />
      )}
    </Page>
  );
}

interface KindProps {
  kinds: Kind[];
  onChoose: (kind: Kind) => void;
  onClose: () => void;
}

function KindDialog({ kinds, onChoose, onClose }: KindProps) {
  return (
    <Modal opened onClose={onClose} title="What do you want to connect?" size="lg">
      {kinds.map((kind) => (
        <NavLink
          key={kind.name}
          component="button"
          label={kind.title}
          description={kind.description}
          styles={{ label: { fontWeight: 600 } }}
          rightSection={<ChevronRight size={16} />}
          onClick={() => onChoose(kind)}
        />
      ))}
    </Modal>
  );
}
