import { useId, useRef } from "react";
import type { EndpointDraft } from "../../../model/wire/drawer.ts";
import { transport } from "../../connection/transport.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Field, Input, useAttempt } from "../../ui/form.tsx";
import { switchToProvider } from "../actions.ts";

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

export function EndpointDialog({ onClose }: { onClose(): void }) {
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
