import { Route } from "wouter";

export function App() {
  return <Route path="/">Flowstudio</Route>;
}
