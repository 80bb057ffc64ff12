// The colour scheme that this person chose in the app, if any.
const scheme = localStorage.getItem("mantine-color-scheme-value");
if (scheme === "light" || scheme === "dark") document.documentElement.style.colorScheme = scheme;

addEventListener("DOMContentLoaded", () => {
  const zone = document.querySelector("input[name=timezone]");
  if (zone) zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
});
