import { Redirect, useParams } from "wouter";
import { useMay } from "../api/people";
import EditorPage from "../editor/EditorPage";

/** Someone who may not see how a flow is built gets its form. */
export default function EditorRoute() {
  const { id } = useParams<{ id: string }>();
  if (!useMay().inspect) return <Redirect to={`/flows/${id}/start/`} replace />;
  return (
    <div data-fills-window style={{ height: "100%" }}>
      <EditorPage />
    </div>
  );
}
