import { api, ApiError, mayPass } from "../api/client";

const LONGEST = 60;

/** An id that reads like the name. After a collision, a later attempt gets a random ending. */
function flowIdFor(name: string, attempt: number): string {
  const words = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const stem = words?.join("-").slice(0, LONGEST) ?? "flow";
  return attempt ? `${stem}-${Math.random().toString(36).slice(2, 6)}` : stem;
}

const ATTEMPTS = 4;

/** The ids of creations that got no reply, by path and name. Asking again must not make a second one. */
const unconfirmed = new Map<string, string>();

/** Creates a flow, agent, team or table under an id that reads like its name and is still free. */
export async function createNamed(
  path: string,
  name: string,
  bodyFor: (id: string, name: string) => object,
  attempt = 0,
): Promise<{ id: string }> {
  const earlier = unconfirmed.get(path + name);
  const id = earlier ?? flowIdFor(name, attempt);
  unconfirmed.delete(path + name);
  try {
    return await api.post(path, bodyFor(id, name));
  } catch (error) {
    if (mayPass(error)) unconfirmed.set(path + name, id);
    const isTaken = error instanceof ApiError && error.status === 409;
    if (isTaken && earlier && error.problem.savedAs) return { id };
    if (isTaken && attempt < ATTEMPTS) return createNamed(path, name, bodyFor, attempt + 1);
    throw error;
  }
}
