import { KeyRound, LogIn, Server } from "lucide-react";
import { useId, useRef, useState } from "preact/compat";
import { endpointId } from "../../../model/endpoint.ts";
import type { EndpointDraft, ProviderState, SignInMethod } from "../../../model/wire/drawer.ts";
import { transport } from "../../connection/transport.ts";
import { Button } from "../../ui/Button.tsx";
import { ConfirmDialog, Dialog } from "../../ui/Dialog.tsx";
import { FailureText, Field, Input, useAttempt } from "../../ui/form.tsx";
import { keepModel, modelOf, switchToProvider } from "../actions.ts";
import { useDrawer } from "../store.ts";
import { SignInDialog } from "./SignInDialog.tsx";

function draftOf(form: HTMLFormElement | null, replaces?: string): EndpointDraft {
  const data = new FormData(form ?? undefined);
  const text = (name: string) => String(data.get(name) ?? "");
  return {
    replaces,
    url: text("url"),
    key: text("key"),
    models: text("models")
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean),
    contextTokens: Number(text("context")),
    images: data.has("images"),
    price: { input: Number(text("input")), output: Number(text("output")) },
  };
}

/** The URL of a connection that is there already means that one, so connecting again wipes none of its settings. */
function EndpointDialog({ editing, onClose }: { editing?: ProviderState; onClose(): void }) {
  const [url, setUrl] = useState(editing?.endpoint?.url ?? "http://localhost:11434/v1");
  const namesake = useDrawer(({ models }) => models?.providers.find(({ id }) => id === endpointId(url.trim())));
  const saved = (editing ?? namesake)?.endpoint;
  const keepsKey = saved?.hasKey && URL.parse(url.trim())?.origin === URL.parse(saved.url)?.origin;
  const form = useRef<HTMLFormElement>(null);
  const formId = useId();
  const { attempt, line, isPending } = useAttempt();
  const test = () => transport.request("models.test", { endpoint: draftOf(form.current, saved?.replaces) });
  async function connect() {
    const inUse = modelOf(useDrawer.getState());
    const { provider } = await transport.request("models.addEndpoint", draftOf(form.current, saved?.replaces));
    if (!editing) await switchToProvider(provider);
    else if (inUse?.provider === editing.id) await keepModel(`${provider}/${inUse.name}`, provider);
    onClose();
  }
  return (
    <Dialog
      title={editing ? `Edit ${editing.name}` : "Connect by URL"}
      description="Any server that speaks OpenAI's chat completions, such as Ollama or a proxy."
      onClose={onClose}
      actions={
        <>
          <Button disabled={isPending} onClick={() => attempt("Testing…", test)}>
            Test connection
          </Button>
          <Button type="submit" form={formId} variant="primary" disabled={isPending}>
            {editing ? "Save" : "Connect"}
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
          <Input name="url" value={url} onChange={({ currentTarget }) => setUrl(currentTarget.value)} />
        </Field>
        <Field label="API key">
          <Input name="key" type="password" placeholder={keepsKey ? "Key saved" : "None"} />
        </Field>
        <Field label="Models">
          <Input
            key={saved?.url}
            name="models"
            defaultValue={saved?.models.join(", ")}
            placeholder="All that the server lists, or names with commas between"
          />
        </Field>
        <details key={saved?.url} open={saved !== undefined}>
          <summary className="w-fit cursor-default text-muted text-xs">Context, prices and pictures</summary>
          <div className="mt-2 grid grid-cols-3 gap-2">
            <Field label="Context, tokens">
              <Input name="context" type="number" defaultValue={saved?.contextTokens ?? 32_768} />
            </Field>
            <Field label="$ per million in">
              <Input name="input" type="number" step="any" defaultValue={saved?.price.input ?? 0} />
            </Field>
            <Field label="$ per million out">
              <Input name="output" type="number" step="any" defaultValue={saved?.price.output ?? 0} />
            </Field>
          </div>
          <p className="mt-1 text-faint text-xs">Ollama is asked for its context size, which then counts instead.</p>
          <label className="mt-2 flex items-center gap-1.5 text-muted">
            <input name="images" type="checkbox" defaultChecked={saved?.images} /> These models can see pictures
          </label>
        </details>
        {line}
      </form>
    </Dialog>
  );
}

const HOW = { key: "API key", account: "Signed in", endpoint: "URL", pi: "From Pi", system: "From this machine" };

function Connection({ provider }: { provider: ProviderState }) {
  const { id, name, connection, defaultModel } = provider;
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const close = () => setDialog(undefined);
  const { attempt, line, isPending } = useAttempt();
  const inUse = useDrawer(modelOf);
  const model = inUse?.provider === id ? inUse.id : defaultModel;
  return (
    <li aria-label={name} className="px-2.5 py-1.5">
      <div className="flex items-center gap-1">
        <p className="min-w-0 flex-1 *:block *:truncate">
          <span>{name}</span>
          <span className="text-faint text-xs">{connection && HOW[connection]}</span>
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
          <>
            <Button size="sm" variant="ghost" onClick={() => setDialog("edit")}>
              Edit
            </Button>
            <Button size="sm" variant="ghost" onClick={() => setDialog("remove")}>
              Remove
            </Button>
          </>
        )}
      </div>
      {line}
      {dialog === "edit" &&
        (connection === "endpoint" ? (
          <EndpointDialog editing={provider} onClose={close} />
        ) : (
          <SignInDialog
            method={connection === "key" ? "api_key" : "oauth"}
            providers={[provider]}
            again={provider}
            onClose={close}
          />
        ))}
      {dialog === "remove" && (
        <ConfirmDialog
          label="Remove"
          question={`Remove ${name}?`}
          consequence="Its key or sign-in and its settings are deleted, for all your projects. Your chats stay."
          onConfirm={() => attempt("Removing…", () => transport.request("models.remove", { provider: id }))}
          onClose={close}
        />
      )}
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
