import { QueryClient } from "@tanstack/react-query";
import { mayPass } from "./client";

export const queryClient = new QueryClient({
  defaultOptions: {
    // "always": a server on this machine answers even when the browser thinks that it is offline.
    queries: { networkMode: "always", refetchOnReconnect: true, retry: (count, error) => count < 2 && mayPass(error) },
    mutations: { networkMode: "always" },
  },
});
