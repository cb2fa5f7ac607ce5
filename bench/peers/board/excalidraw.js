import { Excalidraw } from "@excalidraw/excalidraw";
import "@excalidraw/excalidraw/index.css";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

const query = new URLSearchParams(location.search);
const { x, y, zoom } = JSON.parse(query.get("viewport"));
const elements = await (await fetch(query.get("scene"))).json();
// A tenth is as far out as Excalidraw goes, so its "fit-all" draws only the middle of a large board.
const value = Math.max(zoom, 0.1);
const scroll = (offset, middle) => middle / value - (middle - offset) / zoom;
const appState = { scrollX: scroll(x, innerWidth / 2), scrollY: scroll(y, innerHeight / 2), zoom: { value } };

function excalidrawAPI(api) {
  const stop = api.onChange((shown) => {
    if (shown.length === 0) return;
    stop();
    window.probe = () => {
      const { scrollX, zoom } = api.getAppState();
      return {
        x: scrollX * zoom.value,
        zoom: zoom.value,
        cardX: (id) => api.getSceneElements().find((each) => each.id === id).x,
      };
    };
  });
}

createRoot(document.getElementById("root")).render(
  createElement(Excalidraw, { initialData: { elements, appState }, excalidrawAPI }),
);
