/** The Content-Security-Policy admits a style element only with this. Django writes a new one into each page. */
export const styleNonce = () => document.querySelector<HTMLMetaElement>("meta[property=csp-nonce]")?.nonce ?? "";
