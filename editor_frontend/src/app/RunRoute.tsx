import { useMay } from "../api/people";
import RequestPage from "../requests/RequestPage";
import RunPage from "../runs/RunPage";

/** Whoever may not look inside a run is shown its request. */
export default function RunRoute() {
  return useMay().inspect ? <RunPage fromOutside={<RequestPage />} /> : <RequestPage />;
}
