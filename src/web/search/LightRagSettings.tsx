import { type SubmitEvent, useEffect, useState } from "react";
import { toFailure } from "../../model/errors.ts";
import type { LightRagSettings as Settings } from "../../model/wire/search.ts";
import { transport } from "../transport.ts";
import { Button } from "../ui/Button.tsx";
import { Input } from "../ui/Input.tsx";
import { toast } from "../ui/toast.ts";

export default function LightRagSettings() {
  const [saved, setSaved] = useState<Settings>({ url: "", hasKey: false });
  const [typedUrl, setUrl] = useState<string>();
  const [key, setKey] = useState<string>();
  const [failure, setFailure] = useState<string>();
  const url = typedUrl ?? saved.url;

  useEffect(() => {
    transport.request("lightrag.get", {}).then(setSaved, (error) => setFailure(toFailure(error).message));
  }, []);

  const save = async (event: SubmitEvent) => {
    event.preventDefault();
    try {
      const settings = await transport.request("lightrag.set", { url, key });
      setSaved(settings);
      for (const clear of [setUrl, setKey, setFailure]) clear(undefined);
      toast(settings.url ? "Searches now also ask LightRAG" : "LightRAG is off");
    } catch (error) {
      setFailure(toFailure(error).message);
    }
  };

  return (
    <form className="flex flex-col gap-2" onSubmit={save}>
      <p className="text-faint">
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
          placeholder={saved.hasKey && url === saved.url && key === undefined ? "Key saved" : "API key, if any"}
          className="flex-1 basis-28"
          value={key ?? ""}
          onChange={({ target }) => setKey(target.value)}
        />
        <Button type="submit" disabled={typedUrl === undefined && key === undefined}>
          Save
        </Button>
      </div>
      {failure && (
        <p role="alert" className="text-danger">
          {failure}
        </p>
      )}
    </form>
  );
}
