import { Container } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useParams } from "wouter";
import { flowQuery } from "../api/flows";
import { Pending } from "../ui/States";
import { Workbench } from "./Workbench";

export default function EditorPage() {
  const { id } = useParams<{ id: string }>();
  // Structural sharing would take a definition apart key by key, and lose one called "__proto__".
  const query = useQuery({ ...flowQuery(id), structuralSharing: false });
  if (query.data) return <Workbench key={id} detail={query.data} />;
  return (
    <Container size="sm" py="xl">
      <Pending query={query} />
    </Container>
  );
}
