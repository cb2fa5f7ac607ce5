const PIECE = 2_000;

/**
 * Cuts growing Markdown where a later line cannot change what came before, so that only its last piece is rendered
 * again. Each piece comes with its offset.
 */
export function piecesOf(text: string): [number, string][] {
  const pieces: [number, string][] = [];
  let from = 0;
  let openMarker: string | undefined;
  for (const match of text.matchAll(/^ *(`{3,}|~{3,}|\$\$(?= *$))|\n\n(?=\S)/gm)) {
    const [, marker] = match;
    if (marker) {
      if (!openMarker) openMarker = marker;
      else if (marker.startsWith(openMarker)) openMarker = undefined;
    } else if (!openMarker && match.index - from >= PIECE) {
      pieces.push([from, text.slice(from, match.index + 2)]);
      from = match.index + 2;
    }
  }
  return [...pieces, [from, text.slice(from)]];
}
