/** A Mermaid source as SVG. It needs no browser, and gives the same size everywhere. */
export async function drawDiagram(source: string): Promise<{ svg: string; width: number; height: number }> {
  const { render } = await import("mermaid");
  const { svg, width, height } = await render("diagram", source, {
    // The daemon's painter knows no CSS variables.
    config: { theme: "neutral", securityLevel: "strict", output: { cssVariables: false } },
  });
  return { svg: svg.toWellFormed(), width, height };
}
