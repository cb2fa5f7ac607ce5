import { ExternalLink } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "preact/compat";
import type { ProviderState, SignInMethod, SignInState } from "../../../model/wire/drawer.ts";
import { stopAll, tell, transport } from "../../connection/transport.ts";
import { Button } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { answering, Field, Input, useAttempt } from "../../ui/form.tsx";
import { switchToProvider } from "../actions.ts";

const CHOICE = "w-full rounded-md px-2 py-1 text-left hover:bg-hover";

const reply = (value?: string) => tell("models.reply", { value });

function Prompt({ prompt: { message, placeholder, secret, options } }: { prompt: NonNullable<SignInState["prompt"]> }) {
  if (options) {
    return (
      <div className="flex flex-col gap-1">
        <p className="text-muted">{message}</p>
        {options.map(({ id, label }) => (
          <button key={id} type="button" className={`${CHOICE} border`} onClick={() => reply(id)}>
            {label}
          </button>
        ))}
      </div>
    );
  }
  return (
    <form className="grid grid-cols-[1fr_auto] items-end gap-2" onSubmit={answering(reply)}>
      <Field label={message}>
        <Input
          autoFocus
          {...(secret ? { type: "password" } : { type: "text" })}
          required={secret}
          placeholder={placeholder}
          name="answer"
        />
      </Field>
      <Button type="submit" variant="primary">
        Continue
      </Button>
    </form>
  );
}

function SignInPrompts({ notes, prompt }: SignInState) {
  return (
    <>
      {notes.map(({ text, url, code }) => (
        <div key={text + url} className="flex flex-col items-start gap-1.5">
          <p className="wrap-anywhere text-muted">{text}</p>
          {code && <code className="select-all rounded-md border px-2 py-1 text-base">{code}</code>}
          {url && /^https?:\/\//.test(url) && (
            <a href={url} target="_blank" rel="noreferrer" className="flex items-center gap-1 text-selected underline">
              Open {URL.parse(url)?.host} <ExternalLink size={12} />
            </a>
          )}
        </div>
      ))}
      {prompt && <Prompt key={prompt.message} prompt={prompt} />}
    </>
  );
}

interface SignInDialogProps {
  method: SignInMethod;
  providers: ProviderState[];
  /** A provider that is connected already. Its steps start at once, and the model in use stays. */
  again?: ProviderState;
  onClose(): void;
}

/** A choice of provider, then whatever steps Pi's flow for it asks for. */
export function SignInDialog({ method, providers, again, onClose }: SignInDialogProps) {
  const [filter, setFilter] = useState("");
  const [chosen, setChosen] = useState<ProviderState>();
  const [progress, setProgress] = useState<SignInState>();
  const { attempt, line, isPending } = useAttempt();

  useEffect(() => stopAll(transport.on("models.signingIn", setProgress), () => reply(undefined)), []);

  async function signIn(provider: ProviderState) {
    setChosen(provider);
    setProgress(undefined);
    const { signedIn } = await transport.request("models.signIn", { provider: provider.id, method });
    if (signedIn && !again) await switchToProvider(provider.id);
    onClose();
  }

  const start = useEffectEvent(() => again && attempt("Waiting…", () => signIn(again)));
  useEffect(() => void start(), []);

  const offered = providers
    .filter(({ methods, name }) => methods.includes(method) && name.toLowerCase().includes(filter.toLowerCase()))
    .sort((a, b) => a.name.localeCompare(b.name));
  const isKey = method === "api_key";
  return (
    <Dialog
      title={isPending && chosen ? chosen.name : isKey ? "Connect with an API key" : "Sign in to a provider"}
      description={`${isKey ? "The key" : "The sign-in"} is kept on this machine, in a file that only you can read.`}
      onClose={onClose}
    >
      <div className="flex flex-col gap-3">
        {isPending && progress && <SignInPrompts {...progress} />}
        {!(isPending && progress?.prompt) && line}
        {!isPending && (
          <>
            <Input
              aria-label="Provider"
              placeholder="Find a provider"
              value={filter}
              onChange={({ currentTarget }) => setFilter(currentTarget.value)}
            />
            <ul className="-mt-1 max-h-72 overflow-y-auto">
              {offered.map((provider) => (
                <li key={provider.id}>
                  <button type="button" className={CHOICE} onClick={() => attempt("Waiting…", () => signIn(provider))}>
                    {provider.name}
                  </button>
                </li>
              ))}
            </ul>
          </>
        )}
      </div>
    </Dialog>
  );
}
