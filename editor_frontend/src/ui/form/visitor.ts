import { createContext } from "react";

/**
 * Given where nobody is logged in. Files then wait here, each under the text that stands for it, and travel with
 * the form, and people are typed in, since a visitor may not list them.
 */
export const VisitorFiles = createContext<Map<string, File> | null>(null);
