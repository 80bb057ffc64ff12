import { Table } from "@mantine/core";
import { useState } from "react";
import { api, withQuery } from "../api/client";
import { usePaged } from "../api/paging";
import { invalidate } from "../api/queries";
import type { Token } from "../api/schema";
import { Confirm } from "../ui/FormDialog";
import { PagedTable, TimeCell } from "../ui/PagedList";
import { SmallButton } from "../ui/buttons";
import { Note } from "../ui/text";
import { Expiry } from "./Expiry";

export function TokenTable({ everyone, onRevoked }: { everyone?: true; onRevoked?: () => void }) {
  const query = usePaged<Token>(["tokens"], withQuery("tokens/", { everyone }));
  const [toRevoke, setToRevoke] = useState<Token>();
  const revoke = async ({ id }: Token) => {
    await api.delete(`tokens/${id}/`);
    await invalidate(["tokens"]);
    onRevoked?.();
  };
  const empty = <Note p="md">There are no tokens.</Note>;
  return (
    <>
      <PagedTable
        query={query}
        empty={empty}
        columns={["Token", ...(everyone ? ["Acts as"] : []), "Created", "Expires", "Actions"]}
      >
        {(token) => (
          <Table.Tr key={token.id}>
            <Table.Td fw={600}>{token.name}</Table.Td>
            {everyone && <Table.Td data-label="Acts as">{token.holder}</Table.Td>}
            <TimeCell label="Created" at={token.createdAt} />
            <Table.Td data-label="Expires">
              <Expiry at={token.expiresAt} />
            </Table.Td>
            <Table.Td ta="right" ml="auto">
              <SmallButton aria-label={`Revoke ${token.name}`} onClick={() => setToRevoke(token)}>
                Revoke
              </SmallButton>
            </Table.Td>
          </Table.Tr>
        )}
      </PagedTable>
      {toRevoke && (
        <Confirm
          title={`Revoke “${toRevoke.name}”?`}
          action="Revoke"
          call={() => revoke(toRevoke)}
          onClose={() => setToRevoke(undefined)}
        >
          Any program that uses this token is locked out at once.
        </Confirm>
      )}
    </>
  );
}
