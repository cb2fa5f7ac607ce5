import { createRoot } from "react-dom/client";
import { textOf } from "../../model/tool.ts";
import { VIEW_GRANT, type ViewGrant } from "../../model/wire/view.ts";
import { followProject } from "../connection/project.ts";
import { setTransport } from "../connection/transport.ts";
import { followPointing } from "../pointing/store.ts";
import { Toaster } from "../ui/Toaster.tsx";
import { EmbeddedBoard } from "./EmbeddedBoard.tsx";
import { app, connectToHost } from "./host.ts";
import { connectThroughHost, type HostTransport } from "./host-transport.ts";
import "../theme.css";

const root = createRoot(document.getElementById("root") ?? document.body);
let transport: HostTransport | undefined;

const say = (text: string) => root.render(<p className="whitespace-pre-wrap p-4 text-muted">{text}</p>);

// The key comes with the result of the `canvas_show` call that made the host load this page.
app.addEventListener("toolresult", (result) => {
  if (transport) return;
  const grant = result._meta?.[VIEW_GRANT] as ViewGrant | undefined;
  if (!grant) return say(textOf({ content: result.content ?? [] }));

  transport = connectThroughHost(app, grant.key);
  setTransport(transport);
  followProject();
  followPointing();
  root.render(
    <>
      <EmbeddedBoard board={grant.board} transport={transport} />
      <Toaster />
    </>,
  );
});
app.addEventListener("toolcancelled", () => transport || say("The board was not shown."));
app.onteardown = () => {
  transport?.close();
  return {};
};

// The host's sandbox lets a page open no window, but the host may do it for us.
document.addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (event.defaultPrevented || !link || !/^https?:/.test(link.getAttribute("href") ?? "")) return;
  event.preventDefault();
  void app.openLink({ url: link.href });
});

say("Opening the board…");
void connectToHost();
