import { Excalidraw } from "@excalidraw/excalidraw";
import "@excalidraw/excalidraw/index.css";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

const query = new URLSearchParams(location.search);
const { x, y, zoom } = JSON.parse(query.get("viewport"));
const elements = await (await fetch(query.get("scene"))).json();
const appState = { scrollX: x / zoom, scrollY: y / zoom, zoom: { value: zoom } };

function excalidrawAPI(api) {
  const stop = api.onChange((shown) => {
    if (shown.length === 0) return;
    stop();
    // Loading raises the zoom to a tenth, which is too close to show the largest board whole.
    if (api.getAppState().zoom.value !== zoom) api.updateScene({ appState });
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
