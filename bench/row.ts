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

/** A row whose target is a multiple of what it is set beside. */
export function against(measure: string, unit: string, ours: number, name: string, value: number, factor: number): Row {
  return { measure, unit, ours, peer: { name, value }, target: `at most ${factor} ×`, met: ours <= value * factor };
}

export function within(measure: string, unit: string, ours: number, limit: number): Row {
  return { measure, unit, ours, target: `at most ${limit} ${unit}`, met: ours <= limit };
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
