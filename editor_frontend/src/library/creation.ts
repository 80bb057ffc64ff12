import { api, ApiError } from "../api/client";
import type { Json } from "../api/json";
import { flowIdFor } from "./flowId";

const ATTEMPTS = 4;

/** Creates a flow, agent or team under an id that reads like its name and is still free. */
export async function createNamed(
  path: string,
  name: string,
  blank: (id: string, name: string) => Json,
  attempt = 0,
): Promise<{ id: string }> {
  try {
    return await api.post(path, { definition: blank(flowIdFor(name, attempt), name) });
  } catch (error) {
    const isTaken = error instanceof ApiError && error.status === 409;
    if (isTaken && attempt < ATTEMPTS) return createNamed(path, name, blank, attempt + 1);
    throw error;
  }
}
