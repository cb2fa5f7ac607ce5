import { useCallback, useEffect, useReducer, useState, useSyncExternalStore } from "preact/compat";
import type { DocumentPath } from "../../model/document.ts";
import { type Failure, toFailure } from "../../model/errors.ts";
import { isWritten } from "../../model/page/session.ts";
import { transport, useAnswer } from "../connection/transport.ts";
import { useSession } from "../page/sessions.ts";
import runtime from "./inside/main.ts?inline-script";
import { LocalFiles } from "./local-files.ts";
import { prepare } from "./prepare/prepare.ts";
import { Sandbox } from "./sandbox.ts";

interface Shown {
  sandbox?: Sandbox;
  failure?: Failure;
  /** It is missing, or no text. The source view says which. */
  isUnreadable: boolean;
  reload(): void;
}

/** The file as it is saved, rendered anew whenever it, a file of its own or what it is allowed changes. */
export function useSandbox(path: DocumentPath): Shown {
  const session = useSession(path);
  const subscribe = useCallback((notify: () => void) => session?.listen(notify) ?? (() => {}), [session]);
  const phase = useSyncExternalStore(subscribe, () => session?.state.phase ?? "opening");
  const version = useSyncExternalStore(subscribe, () => session?.base.version);
  const hosts = useAnswer("hosts.list", {}, ["hosts.changed"]);
  const scripts = useAnswer("scripts.get", { path }, ["scripts.changed"]);
  const [reloads, reload] = useReducer<number, void>((count) => count + 1, 0);
  const [shown, setShown] = useState<Pick<Shown, "sandbox" | "failure">>({});
  const isReady = isWritten(phase) && hosts.value && scripts.isCurrent;
  const inputs = isReady && JSON.stringify([hosts.value, scripts.value ?? null, version, reloads]);

  useEffect(() => {
    if (!inputs || !session) return;
    const [hosts, allowed]: [string[], DocumentPath[] | null] = JSON.parse(inputs);
    const { base } = session;
    const files = new LocalFiles(reload);
    let isWanted = true;
    prepare({ path, plain: base.plain, allowed, load: files.load, runtime }).then(
      (prepared) => {
        const rendering = { ...prepared, path, base, hosts, allowed, files };
        if (isWanted) setShown(({ sandbox }) => ({ sandbox: new Sandbox(rendering, sandbox) }));
      },
      (error) => isWanted && setShown({ failure: toFailure(error) }),
    );
    return () => {
      isWanted = false;
      files.close();
    };
  }, [path, session, inputs]);

  // The daemon serves the frame, so one that was made while it was away stays empty.
  const { sandbox } = shown;
  useEffect(() => {
    if (sandbox)
      return transport.onStatus((status) => status === "online" && sandbox.state.getState().loads === 0 && reload());
  }, [sandbox]);

  return { ...shown, isUnreadable: phase !== "opening" && !isWritten(phase), reload };
}
