import { type ComponentType, useEffect, useState } from "react";
import { Loading } from "../ui/States";

/** Not React's `lazy`: once that has shown its fallback, it holds the page back for 300 ms. */
export function lazyPage(fetchCode: () => Promise<{ default: ComponentType }>) {
  let loaded: ComponentType | undefined;
  const load = async () => (loaded = (await fetchCode()).default);
  function Content() {
    const [{ Page, error }, setOutcome] = useState<{ Page?: ComponentType; error?: Error }>({ Page: loaded });
    useEffect(() => {
      if (Page) return;
      load().then(
        (found) => setOutcome({ Page: found }),
        (failure: Error) => setOutcome({ error: failure }),
      );
    }, [Page]);
    if (error) throw error;
    return Page ? <Page /> : <Loading />;
  }
  return { load, Content };
}
