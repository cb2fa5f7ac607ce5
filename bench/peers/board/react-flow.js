import { Handle, ReactFlow } from "@xyflow/react";
import "@xyflow/react/dist/style.css";
import MarkdownIt from "markdown-it";
import { createElement, memo } from "react";
import { createRoot } from "react-dom/client";

const query = new URLSearchParams(location.search);
const { nodes, edges } = await (await fetch(query.get("scene"))).json();
const markdown = new MarkdownIt();
const style = {
  height: "100%",
  overflow: "hidden",
  border: "1px solid #ccc",
  borderRadius: 8,
  font: "15px/22px sans-serif",
};

const Card = memo(({ data }) => [
  createElement(Handle, { key: "in", type: "target", position: "left" }),
  createElement("div", { key: "text", style, dangerouslySetInnerHTML: { __html: markdown.render(data.text) } }),
  createElement(Handle, { key: "out", type: "source", position: "right" }),
]);

createRoot(document.getElementById("root")).render(
  createElement(ReactFlow, {
    nodeTypes: { card: Card },
    defaultNodes: nodes.map(({ id, x, y, width, height, text }) => ({
      id,
      type: "card",
      position: { x, y },
      width,
      height,
      data: { text },
    })),
    defaultEdges: edges.map(({ id, fromNode, toNode }) => ({ id, source: fromNode, target: toNode })),
    defaultViewport: JSON.parse(query.get("viewport")),
    minZoom: 0.01,
    panOnScroll: true,
    panOnScrollSpeed: 1,
    onInit(flow) {
      window.probe = () => ({ ...flow.getViewport(), cardX: (id) => flow.getNode(id).position.x });
    },
  }),
);
