// Never run. It fails the type check as soon as the kit promises something that Pi's own API does not.
import type * as Pi from "@earendil-works/pi-coding-agent";
import type { TObject, TOptional, TString } from "typebox";
import type * as Kit from "./extension-kit.ts";

// Two generic readings of a schema cannot be compared in the abstract, so tools are compared at this one.
type Sample = TObject<{ path: TString; note: TOptional<TString> }>;
type KitTool = Kit.ExtensionToolDefinition<Sample>;

interface ApiAtSample extends Omit<Kit.ExtensionApi, "registerTool"> {
  registerTool: (tool: KitTool) => void;
}

export const piOffersTheApi = (pi: Pi.ExtensionAPI): ApiAtSample => pi;

export const piOffersTheUi = (ui: Pi.ExtensionUIContext): Kit.ExtensionUi => ui;

export const piOffersTheContext = (ctx: Pi.ExtensionCommandContext): Kit.ExtensionCommandContext => ctx;

// Pi declares `execute` as a method, so its arguments need a strict check of their own.
export const piCallsToolsAsPromised = (
  call: Parameters<Pi.ToolDefinition<Sample>["execute"]>,
): Parameters<KitTool["execute"]> => call;
