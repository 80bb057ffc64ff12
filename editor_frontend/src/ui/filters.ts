import { useSearchParams } from "wouter";

/** A list's filters live in its URL, so that it can be shared and gone back to. */
export function useFilters() {
  const [params, setParams] = useSearchParams();
  const set = (key: string, value: string | null) => {
    const next = new URLSearchParams(location.search);
    if (value) next.set(key, value);
    else next.delete(key);
    setParams(next, { replace: true });
  };
  const get = (key: string) => params.get(key) ?? "";
  const field = (key: string) => ({
    value: get(key),
    onChange: (event: { currentTarget: { value: string } }) => set(key, event.currentTarget.value),
  });
  const only = (kept: Record<string, string>) => setParams(kept);
  return { get, set, only, field, any: params.size > 0 };
}
