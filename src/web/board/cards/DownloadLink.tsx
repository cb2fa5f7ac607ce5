import { Download } from "lucide-react";
import { fileName } from "../../../model/document.ts";
import { Tooltip } from "../../ui/Button.tsx";

export function DownloadLink({ path, url }: { path: string; url: string }) {
  return (
    <Tooltip label="Download">
      <a
        href={url}
        download={fileName(path)}
        aria-label={`Download ${fileName(path)}`}
        className="rounded-md p-1.5 text-faint hover:bg-hover hover:text-ink"
      >
        <Download size={16} />
      </a>
    </Tooltip>
  );
}
