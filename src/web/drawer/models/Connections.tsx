import { KeyRound, LogIn, Server } from "lucide-react";
import { useId, useRef, useState } from "react";
import type { EndpointDraft, ProviderState, SignInMethod } from "../../../model/wire/drawer.ts";
import { transport } from "../../connection/transport.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { FailureText, Field, Input, useAttempt } from "../../ui/form.tsx";
import { modelOf, switchToProvider } from "../actions.ts";
import { useDrawer } from "../store.ts";
import { SignInDialog } from "./SignInDialog.tsx";

function draftOf(form: HTMLFormElement | null): EndpointDraft {
  const data = new FormData(form ?? undefined);
  const text = (name: string) => String(data.get(name) ?? "");
  return {
    url: text("url"),
    key: text("key"),
    models: text("models")
      .split(/[\s,]+/)
      .filter(Boolean),
    contextTokens: Number(text("context")),
    images: data.has("images"),
    price: { input: Number(text("input")), output: Number(text("output")) },
  };
}

function EndpointDialog({ onClose }: { onClose(): void }) {
  const form = useRef<HTMLFormElement>(null);
  const formId = useId();
  const { attempt, line, isPending } = useAttempt();
  const test = () => transport.request("models.test", { endpoint: draftOf(form.current) });
  async function connect() {
    const { provider } = await transport.request("models.addEndpoint", draftOf(form.current));
    await switchToProvider(provider);
    onClose();
  }
  return (
    <Dialog
      title="Connect by URL"
      description="Any server that speaks OpenAI's chat completions, such as Ollama or a proxy."
      onClose={onClose}
      actions={
        <>
          <Button disabled={isPending} onClick={() => attempt("Testing…", test)}>
            Test connection
          </Button>
          <Button type="submit" form={formId} variant="primary" disabled={isPending}>
            Connect
          </Button>
        </>
      }
    >
      <form
        id={formId}
        ref={form}
        noValidate
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          void attempt("Connecting…", connect);
        }}
      >
        <Field label="URL">
          <Input name="url" defaultValue="http://localhost:11434/v1" />
        </Field>
        <Field label="API key">
          <Input name="key" type="password" placeholder="None" />
        </Field>
        <Field label="Models">
          <Input name="models" placeholder="All that the server lists" />
        </Field>
        <details>
          <summary className="w-fit cursor-default text-muted text-xs">Context, prices and pictures</summary>
          <div className="mt-2 grid grid-cols-3 gap-2">
            <Field label="Context, tokens">
              <Input name="context" type="number" defaultValue={32_768} />
            </Field>
            <Field label="$ per million in">
              <Input name="input" type="number" step="any" defaultValue={0} />
            </Field>
            <Field label="$ per million out">
              <Input name="output" type="number" step="any" defaultValue={0} />
            </Field>
          </div>
          <label className="mt-2 flex items-center gap-1.5 text-muted">
            <input name="images" type="checkbox" /> These models can see pictures
          </label>
        </details>
        {line}
      </form>
    </Dialog>
  );
}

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
        <FailureText key={problem} failure={{ message: problem }} />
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
