import "./theme.css";
import { createRoot } from "react-dom/client";
import { connectToDaemon } from "./connection/browser.ts";
import { followPointing } from "./pointing/store.ts";
import { App } from "./shell/App.tsx";
import { followProject } from "./shell/project.ts";
import { startShell } from "./shell/start.ts";
import { followTheme } from "./shell/theme.ts";
import { setTransport } from "./transport.ts";

followTheme();
setTransport(connectToDaemon());
followProject();
followPointing();
startShell();

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
