import { Refusal } from "../../model/errors.ts";
import type { DRAWER_REQUESTS } from "../../model/wire/drawer.ts";
import type { Drawer } from "../drawer/drawer.ts";
import type { Handlers, RequestContext, Tab } from "./handler.ts";

const withDrawer =
  <Params, Result>(handle: (drawer: Drawer, params: Params, tab: Tab) => Result | Promise<Result>) =>
  async (params: Params, { daemon, tab }: RequestContext): Promise<Result> => {
    const drawer = await daemon.drawer();
    if (drawer) return handle(drawer, params, tab);
    throw new Refusal("NOT_FOUND", "The drawer is turned off.", "Start onlythis without ONLYTHIS_AGENT=0.");
  };

export const drawerRequests: Handlers<typeof DRAWER_REQUESTS> = {
  "drawer.list": withDrawer(({ chats }) => chats.list()),
  "drawer.watch": withDrawer(({ chats }, { chat }, tab) => chats.watch(tab, chat)),
  "drawer.send": withDrawer((drawer, message, tab) => drawer.send(message, tab.id)),
  "drawer.retry": withDrawer((drawer, params, tab) => drawer.retry(params, tab.id)),
  "drawer.rename": withDrawer(({ chats }, { chat, title }) => chats.get(chat).rename(title)),
  "drawer.configure": withDrawer((drawer, { chat, settings }) => drawer.configure(chat, settings)),
  "drawer.stop": withDrawer((drawer, { chat }) => drawer.stop(chat)),
  "drawer.answer": withDrawer(({ chats }, { chat, id, answer }) => chats.find(chat)?.answer(id, answer)),
  "drawer.delete": withDrawer(({ chats }, { chat }) => chats.delete(chat)),
  "drawer.tools": withDrawer((drawer, { settings }) => drawer.tools(settings)),
  "drawer.diagnostics": withDrawer((drawer, { chat }) => drawer.diagnostics(chat)),
  "models.get": withDrawer(({ agent }) => agent.call("models", {})),
  "models.test": withDrawer(({ agent }, target) => agent.call("test", target)),
  "models.addEndpoint": withDrawer(({ modelSetup }, draft) => modelSetup.addEndpoint(draft)),
  "models.signIn": withDrawer(({ modelSetup }, params, tab) => modelSetup.signIn(tab, params)),
  "models.reply": withDrawer(({ modelSetup }, { value }, tab) => modelSetup.reply(tab, value)),
  "models.remove": withDrawer(({ modelSetup }, { provider }) => modelSetup.remove(provider)),
  "extensions.get": withDrawer(({ extensions }) => extensions.state()),
  "trust.get": withDrawer(({ extensions }) => extensions.trust()),
  "trust.set": withDrawer(({ extensions }, { trusted, digest }) => extensions.setTrust(trusted, digest)),
};
