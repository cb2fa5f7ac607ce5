import { useState } from "react";
import type { LightRagSettings as Settings } from "../../model/wire/search.ts";
import { transport, useAnswer } from "../connection/transport.ts";
import { Button } from "../ui/Button.tsx";
import { FailureText, Input, useSubmit } from "../ui/form.tsx";
import { toast } from "../ui/toast.ts";

export default function LightRagSettings() {
  const loaded = useAnswer("lightrag.get", {});
  const [justSaved, setSaved] = useState<Settings>();
  const [typedUrl, setUrl] = useState<string>();
  const [key, setKey] = useState<string>();
  const saved = justSaved ?? loaded.value;
  const url = typedUrl ?? saved?.url ?? "";

  const { onSubmit, failure } = useSubmit(async () => {
    const settings = await transport.request("lightrag.set", { url, key });
    setSaved(settings);
    setUrl(undefined);
    setKey(undefined);
    toast(settings.url ? "Searches now also ask LightRAG" : "LightRAG is off");
  });

  return (
    <form className="flex flex-col gap-2" onSubmit={onSubmit}>
      <p className="text-faint text-xs">
        If you run LightRAG, searches in all your projects are sent to it too, and what it finds in your files joins the
        results. Leave the URL empty to search locally only.
      </p>
      <div className="flex flex-wrap gap-2">
        <Input
          aria-label="LightRAG URL"
          placeholder="http://localhost:9621"
          className="flex-2 basis-48"
          value={url}
          onChange={({ target }) => setUrl(target.value)}
        />
        <Input
          type="password"
          aria-label="LightRAG API key"
          placeholder={saved?.hasKey && url === saved.url && key === undefined ? "Key saved" : "API key, if any"}
          className="flex-1 basis-28"
          value={key ?? ""}
          onChange={({ target }) => setKey(target.value)}
        />
        <Button type="submit" disabled={typedUrl === undefined && key === undefined}>
          Save
        </Button>
      </div>
      <FailureText failure={failure ?? (saved ? undefined : loaded.failure)} />
    </form>
  );
}
