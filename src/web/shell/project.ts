import { create } from "zustand";
import type { Result } from "../../model/wire/index.ts";
import { whenOnline } from "../connection/online.ts";
import { transport } from "../transport.ts";
import { showFailure } from "../ui/toast.ts";

/** `id` is empty until the daemon has answered. */
export const useProject = create<Result<"project.info">>(() => ({
  id: "",
  roots: [],
  notices: [],
  version: "",
  drawer: false,
}));

/** Keeps `useProject` up to date. Called once, after the transport is set. */
export function followProject(): void {
  transport.on("project.changed", (project) => useProject.setState(project));
  whenOnline(() => transport.request("project.info", {}).then((project) => useProject.setState(project), showFailure));
}
