/** One line of a suite's table. A suite in `suites/` exports, as its default, a function that gives its rows. */
export interface Row {
  measure: string;
  unit: string;
  ours: number;
  peer?: { name: string; value: number };
  /** The target in words, and whether this run met it. */
  target?: string;
  met?: boolean;
}

const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function printRows(rows: Row[]): string {
  const lines = rows.map(({ measure, unit, ours, peer, target, met }) => [
    measure,
    `${figure.format(ours)} ${unit}`,
    peer ? `${figure.format(peer.value)} ${unit} (${peer.name})` : "",
    target ?? "",
    met === undefined ? "" : met ? "yes" : "**no**",
  ]);
  const header = ["Measure", "onlythis", "Peer", "Target", "Met"];
  return [header, header.map(() => "---"), ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
