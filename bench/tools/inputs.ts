export const cardText = (index: number): string =>
  `Card ${index}\n\nA sentence about as long as those that agents write.`;

/** A board of text cards in a square grid, one card to a line as Obsidian writes them. */
export function boardOf(count: number): string {
  const columns = Math.ceil(Math.sqrt(count));
  const lines = Array.from({ length: count }, (_, index) => {
    const box = { x: (index % columns) * 300, y: Math.floor(index / columns) * 180, width: 260, height: 140 };
    return `\t\t${JSON.stringify({ id: `card${index}`, type: "text", text: cardText(index), ...box })}`;
  });
  return `{\n\t"nodes":[\n${lines.join(",\n")}\n\t],\n\t"edges":[]\n}`;
}

/** A page of about `bytes`, in numbered sections. */
export function pageOf(bytes: number): string {
  const section = (index: number) =>
    `## Section ${index}\n\n${`Words that fill section ${index} of the page. `.repeat(12)}\n\n`;
  return `# Page\n\nEdit number 0.\n\n${Array.from({ length: Math.ceil(bytes / 490) }, (_, index) => section(index)).join("")}`;
}
