// A chat host, as small as one can be. It runs in the browser, and the test gives it a real MCP client to call.
import type { CallToolResult } from "@modelcontextprotocol/client";
import { AppBridge, type McpUiHostContext, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

declare global {
  interface Window {
    callTool(params: unknown): Promise<CallToolResult>;
    host: typeof host;
  }
}

const frame = document.createElement("iframe");
let context: McpUiHostContext = {
  theme: "light",
  displayMode: "inline",
  availableDisplayModes: ["inline", "fullscreen"],
};
const bridge = new AppBridge(
  null,
  { name: "test-host", version: "1" },
  { serverTools: {}, openLinks: {} },
  { hostContext: context },
);

const host = {
  openedLinks: [] as string[],

  change(news: McpUiHostContext): void {
    context = { ...context, ...news };
    bridge.setHostContext(context);
  },

  async show(html: string, result: CallToolResult): Promise<void> {
    frame.sandbox.add("allow-scripts");
    frame.style.cssText = "width: 760px; border: 1px solid #8884";
    document.body.append(frame);
    bridge.oncalltool = (params) => window.callTool(params);
    bridge.onsizechange = ({ height }) => frame.style.setProperty("height", `${height}px`);
    bridge.onopenlink = async ({ url }) => {
      host.openedLinks.push(url);
      return {};
    };
    bridge.onrequestdisplaymode = async ({ mode }) => {
      frame.style.width = mode === "fullscreen" ? "98vw" : "760px";
      if (mode === "fullscreen") frame.style.height = "97vh";
      host.change({ displayMode: mode });
      return { mode };
    };
    bridge.oninitialized = async () => {
      await bridge.sendToolInput({ arguments: {} });
      await bridge.sendToolResult(result);
    };
    const view = frame.contentWindow as Window;
    await bridge.connect(new PostMessageTransport(view, view));
    frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
  },

  teardown: () => bridge.teardownResource({}),
};

window.host = host;
