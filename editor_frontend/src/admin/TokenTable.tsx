import { Button, Table, Text } from "@mantine/core";
import { useState } from "react";
import { api, withQuery } from "../api/client";
import { usePaged } from "../api/paging";
import { invalidate } from "../api/queries";
import type { Token } from "../api/schema";
import { Confirm } from "../ui/FormDialog";
import { ListTable, PagedList } from "../ui/PagedList";
import { Time } from "../ui/Time";
import { Expiry } from "./Expiry";

export function TokenTable({ everyone, onRevoked }: { everyone?: true; onRevoked?: () => void }) {
  const query = usePaged<Token>(["tokens"], withQuery("tokens/", { everyone }));
  const [toRevoke, setToRevoke] = useState<Token>();
  const revoke = async ({ id }: Token) => {
    await api.delete(`tokens/${id}/`);
    await invalidate(["tokens"]);
    onRevoked?.();
  };
  const empty = (
    <Text size="sm" c="dimmed" p="md">
      There are no tokens.
    </Text>
  );
  return (
    <>
      <PagedList query={query} empty={empty}>
        {(tokens) => (
          <ListTable columns={["Token", ...(everyone ? ["Acts as"] : []), "Created", "Expires", "Actions"]}>
            {tokens.map((token) => (
              <Table.Tr key={token.id}>
                <Table.Td fw={600}>{token.name}</Table.Td>
                {everyone && <Table.Td data-label="Acts as">{token.holder}</Table.Td>}
                <Table.Td data-label="Created">
                  <Time at={token.createdAt} />
                </Table.Td>
                <Table.Td data-label="Expires">
                  <Expiry at={token.expiresAt} />
                </Table.Td>
                <Table.Td ta="right" ml="auto">
                  <Button
                    variant="default"
                    size="xs"
                    aria-label={`Revoke ${token.name}`}
                    onClick={() => setToRevoke(token)}
                  >
                    Revoke
                  </Button>
                </Table.Td>
              </Table.Tr>
            ))}
          </ListTable>
        )}
      </PagedList>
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
