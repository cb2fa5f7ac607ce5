import { KeyRound, LogIn, Server } from "lucide-react";
import { useState } from "react";
import type { ProviderState, SignInMethod } from "../../../model/wire/drawer.ts";
import { transport } from "../../connection/transport.ts";
import { Button } from "../../ui/Button.tsx";
import { useAttempt } from "../../ui/form.tsx";
import { modelOf } from "../actions.ts";
import { useDrawer } from "../store.ts";
import { EndpointDialog } from "./EndpointDialog.tsx";
import { SignInDialog } from "./SignInDialog.tsx";

const HOW = { key: "API key", account: "Signed in", endpoint: "URL", pi: "From Pi", system: "From this machine" };

function Connection({ provider: { id, name, connection, defaultModel } }: { provider: ProviderState }) {
  const { attempt, line, isPending } = useAttempt();
  const inUse = useDrawer(modelOf);
  const model = inUse?.provider === id ? inUse.id : defaultModel;
  return (
    <li aria-label={name} className="px-2.5 py-1.5">
      <div className="flex items-center gap-1">
        <p className="flex-1 truncate">
          {name} <span className="ml-1 text-faint text-xs">{connection && HOW[connection]}</span>
        </p>
        {model && (
          <Button
            size="sm"
            variant="ghost"
            disabled={isPending}
            onClick={() => attempt("Testing…", () => transport.request("models.test", { model }))}
          >
            Test
          </Button>
        )}
        {connection !== "pi" && connection !== "system" && (
          <Button
            size="sm"
            variant="ghost"
            onClick={() => attempt("Removing…", () => transport.request("models.remove", { provider: id }))}
          >
            Remove
          </Button>
        )}
      </div>
      {line}
    </li>
  );
}

/** The providers that are connected, and the three ways to add one. */
export function Connections() {
  const models = useDrawer((state) => state.models);
  const [adding, setAdding] = useState<SignInMethod | "endpoint">();
  const close = () => setAdding(undefined);
  if (!models) return <p className="text-faint">Starting the agent…</p>;
  const connected = models.providers.filter(({ connection }) => connection !== null);
  return (
    <div className="flex flex-col gap-2">
      {models.problems.map((problem) => (
        <p key={problem} role="alert" className="wrap-anywhere text-danger text-xs">
          {problem}
        </p>
      ))}
      {connected.length > 0 && (
        <ul className="divide-y rounded-lg border bg-raised">
          {connected.map((provider) => (
            <Connection key={provider.id} provider={provider} />
          ))}
        </ul>
      )}
      <div className="flex flex-wrap gap-1.5">
        <Button icon={KeyRound} onClick={() => setAdding("api_key")}>
          API key
        </Button>
        <Button icon={LogIn} onClick={() => setAdding("oauth")}>
          Sign in
        </Button>
        <Button icon={Server} onClick={() => setAdding("endpoint")}>
          Ollama or URL
        </Button>
      </div>
      {adding === "endpoint" && <EndpointDialog onClose={close} />}
      {adding && adding !== "endpoint" && <SignInDialog method={adding} providers={models.providers} onClose={close} />}
    </div>
  );
}
