import { Container } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "wouter";
import { editedFlowQuery } from "../api/flows";
import { Pending } from "../ui/States";
import { Workbench } from "./Workbench";

export default function EditorPage() {
  const { id } = useParams<{ id: string }>();
  // App has already prefetched it for this address.
  const query = useQuery({ ...editedFlowQuery(id), refetchOnMount: false });
  if (query.data) return <Workbench key={id} detail={query.data} />;
  return (
    <Container size="sm" py="xl">
      <Pending query={query} />
    </Container>
  );
}
