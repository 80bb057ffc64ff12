import { isObject, parseJson, stringifyJson, type Json, type JsonObject } from "./json";
import type { Fault } from "./language";
import { setReachable } from "./reachability";

export const API_ROOT = "/api/v1/";
const UNREACHABLE = "Flowstudio cannot be reached. Check your connection and try again.";

/** A refused call. Its message is a sentence for the user; the status is 0 if no answer came. */
export class ApiError extends Error {
  readonly status: number;
  readonly problem: JsonObject;
  readonly faults: Fault[];

  constructor(status: number, problem: JsonObject) {
    super(typeof problem.detail === "string" ? problem.detail : `The server could not do that (error ${status}).`);
    this.status = status;
    this.problem = problem;
    this.faults = Array.isArray(problem.faults) ? (problem.faults as Fault[]) : [];
  }
}

/** Whether asking again later may succeed. */
export const mayPass = (error: unknown) => error instanceof ApiError && (error.status === 0 || error.status >= 500);

export const faultsOf = (error: unknown): Fault[] => (error instanceof ApiError ? error.faults : []);

interface Options {
  signal?: AbortSignal;
  headers?: Record<string, string>;
}

export function csrfToken(): string {
  return /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "";
}

/** A path with its query; what is empty is left out. */
export function withQuery(path: string, query: Record<string, string | number | boolean | null | undefined>): string {
  const pairs = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const search = new URLSearchParams(pairs.map(([key, value]) => [key, String(value)])).toString();
  return search ? `${path}${path.includes("?") ? "&" : "?"}${search}` : path;
}

function logInAgain(): void {
  location.assign(withQuery("/accounts/login/", { next: location.pathname + location.search }));
}

function readAnswer(text: string): Json | undefined {
  try {
    return text ? parseJson(text) : null;
  } catch {
    return undefined; // a proxy's own error page
  }
}

async function request<T>(method: string, path: string, body: unknown, options: Options = {}): Promise<T> {
  const headers: Record<string, string> = { Accept: "application/json", ...options.headers };
  if (method !== "GET") headers["X-CSRFToken"] = csrfToken();
  if (body !== undefined && !(body instanceof FormData)) headers["Content-Type"] = "application/json";
  const sent = body === undefined || body instanceof FormData || body instanceof Blob ? body : stringifyJson(body);

  let response: Response;
  let text: string;
  try {
    response = await fetch(API_ROOT + path, { method, headers, body: sent, signal: options.signal });
    text = await response.text();
  } catch (error) {
    if (options.signal?.aborted) throw error;
    setReachable(api, false);
    throw new ApiError(0, { detail: UNREACHABLE });
  }
  const answer = readAnswer(text);
  setReachable(api, answer !== undefined || response.status < 502);
  if (response.ok && answer !== undefined) return answer as T;
  if (response.status === 401) logInAgain();
  throw new ApiError(response.status, isObject(answer) ? answer : {});
}

/** Paths are relative to the API's root. A refusal throws `ApiError`. */
export const api = {
  get: <T>(path: string, options?: Options) => request<T>("GET", path, undefined, options),
  post: <T>(path: string, body: unknown = {}, options?: Options) => request<T>("POST", path, body, options),
  patch: <T>(path: string, body: unknown) => request<T>("PATCH", path, body),
  delete: (path: string) => request<null>("DELETE", path, undefined),
};
