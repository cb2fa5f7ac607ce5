/** The provider's id for a server's URL, such as `localhost:11434`. It has no `/`, which parts a provider from its model. */
export function endpointId(url: string): string | undefined {
  const parsed = URL.parse(url);
  if (!parsed) return undefined;
  return parsed.host + parsed.pathname.replace(/(\/v1)?(\/chat\/completions)?\/*$/, "").replaceAll("/", "-");
}
