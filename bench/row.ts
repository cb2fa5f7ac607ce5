/** One line of a suite's table. A suite in `suites/` exports, as its default, a function that gives or yields its rows. */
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

const printCells = (cells: string[]) => `| ${cells.join(" | ")} |`;

const COLUMNS = ["Measure", "onlythis", "Peer", "Target", "Met"];
export const TABLE_HEAD = [COLUMNS, COLUMNS.map(() => "---")].map(printCells).join("\n");

export const printRow = ({ measure, unit, ours, peer, target, met }: Row): string =>
  printCells([
    measure,
    `${figure.format(ours)} ${unit}`,
    peer ? `${figure.format(peer.value)} ${unit} (${peer.name})` : "",
    target ?? "",
    met === undefined ? "" : met ? "yes" : "**no**",
  ]);
