import { clsx } from "clsx";
import { File, FileQuestion, Globe, type LucideIcon, ShieldQuestion } from "lucide-react";
import { type ComponentType, type ReactNode, Suspense } from "preact/compat";
import { cardKind, cardName, isMockUpCard } from "../../../model/board/card.ts";
import type { Card } from "../../../model/board/types.ts";
import { isDocument } from "../../../model/kinds.ts";
import { pageNamedBy, pageUrl } from "../../../model/pdf.ts";
import type { Reference } from "../../../model/wire/files.ts";
import { onDemand } from "../../connection/on-demand.tsx";
import { IS_EMBEDDED } from "../../connection/transport.ts";
import { type KindLook, lookOf } from "../../kinds.ts";
import { acceptHost, gateWords, hostOf, useHostAccepted } from "../../media/hosts.ts";
import { grantFile, useReference } from "../../media/references.ts";
import { openDocument } from "../../navigation.ts";
import { Button } from "../../ui/Button.tsx";
import { showFailure } from "../../ui/toast.ts";
import { printBytes } from "../../ui/wording.ts";
import { useEditor } from "../editor.ts";
import { DownloadLink } from "./DownloadLink.tsx";
import { Picture, Player } from "./media.tsx";
import { OpenButton } from "./OpenButton.tsx";
import { PdfCard } from "./PdfCard.tsx";

const CodeCard = onDemand(() => import("./CodeCard.tsx"));
const MockUpCard = IS_EMBEDDED ? undefined : onDemand(() => import("./MockUpCard.tsx"));
const PageCard = onDemand(() => import("./PageCard.tsx"));

interface SummaryProps {
  icon: LucideIcon;
  name: string;
  detail: string;
  isLost?: boolean;
  children?: ReactNode;
}

/** A card that names its source and does not show it. */
function Summary({ icon: Icon, name, detail, isLost, children }: SummaryProps) {
  return (
    <div className="flex min-h-full flex-wrap content-center items-center justify-center gap-x-3 gap-y-2 px-4 py-2">
      <Icon size={22} className="text-faint" />
      <div className="min-w-0 flex-1 basis-24">
        <div className="truncate font-semibold">{name}</div>
        <div
          className={clsx("wrap-anywhere line-clamp-3 text-xs", isLost ? "text-danger" : "text-faint")}
          title={detail}
        >
          {detail}
        </div>
      </div>
      {children}
    </div>
  );
}

export function FileCard({ card }: { card: Card }) {
  // Code is asked for first, since its lines may have outlived their file, or followed it elsewhere.
  const named = <NamedFile card={card} />;
  const isCode = cardKind(card) === "code" && !(MockUpCard && isMockUpCard(card));
  return <Suspense fallback={null}>{isCode ? <CodeCard card={card} fallback={named} /> : named}</Suspense>;
}

function NamedFile({ card }: { card: Card }) {
  const editor = useEditor();
  const reference = useReference(editor.path, card.file ?? "", "card");
  const name = cardName(card);
  const relink = IS_EMBEDDED ? (
    <Button size="sm" onClick={() => openDocument(editor.path)}>
      Open in the browser
    </Button>
  ) : (
    editor.isWritable && (
      <Button size="sm" onClick={() => editor.set({ picking: { relink: card.id } })}>
        Relink
      </Button>
    )
  );

  if (!reference) return null;
  if (reference.state === "needs-grant") {
    return (
      <Summary icon={ShieldQuestion} name={name} detail={`Outside this project: ${reference.path}`}>
        <Button size="sm" onClick={() => grantFile(reference.path).catch(showFailure)}>
          Show this file
        </Button>
      </Summary>
    );
  }
  if (reference.state !== "ready") {
    const detail = reference.state === "missing" ? `Not found: ${card.file}` : reference.message;
    return (
      <Summary icon={FileQuestion} name={name} detail={detail} isLost={reference.state === "missing"}>
        {relink}
      </Summary>
    );
  }
  const Content = CARDS[lookOf(card.file ?? "").card];
  return <Content card={card} {...reference} />;
}

type FoundProps = { card: Card } & Extract<Reference, { state: "ready" }>;

const CARDS: Record<KindLook["card"], ComponentType<FoundProps>> = {
  excerpt: PageCard,
  summary: FileSummary,
  "mock-up": RenderedCard,
  media: MediaCard,
  pdf: PageOfPdf,
};

function FileSummary({
  card,
  path,
  url,
  size,
  detail = `${path}, ${printBytes(size)}`,
}: FoundProps & { detail?: string }) {
  return (
    <Summary icon={File} name={cardName(card)} detail={detail}>
      {IS_EMBEDDED || isDocument(path) ? <OpenButton card={card} /> : <DownloadLink path={path} url={url} />}
    </Summary>
  );
}

/** A card that names no page is the file's summary. */
function PageOfPdf(found: FoundProps) {
  const region = pageNamedBy(found.card);
  if (!region || IS_EMBEDDED) return <FileSummary {...found} />;
  const url = pageUrl(found.url, region);
  return <PdfCard key={url} card={found.card} url={url} fallback={(why) => <FileSummary {...found} detail={why} />} />;
}

/** A board inside a chat can frame nothing. */
function RenderedCard(found: FoundProps) {
  const summary = <FileSummary {...found} />;
  return MockUpCard && isMockUpCard(found.card) ? <MockUpCard {...found} fallback={summary} /> : summary;
}

/** A picture or a player if the file is one, and otherwise its summary. */
function MediaCard(found: FoundProps) {
  const { card, path, url, size } = found;
  const kind = cardKind(card);
  if (kind === "file" || kind === "code") return <FileSummary {...found} />;
  if (IS_EMBEDDED && kind !== "image") return <FileSummary {...found} detail="Plays in the browser" />;
  const source = { card, url, fallback: <FileSummary {...found} detail={`This browser cannot show ${path}.`} /> };
  return kind === "image" ? <Picture key={url} {...source} bytes={size} /> : <Player key={url} {...source} />;
}

export function LinkCard({ card }: { card: Card }) {
  const url = card.url ?? "";
  const kind = cardKind(card);
  const isAccepted = useHostAccepted(url);
  const host = hostOf(url);
  const summary = (action: ReactNode, detail = url.slice(0, 300)) => (
    <Summary icon={Globe} name={card.title ?? host ?? "Link"} detail={detail}>
      {action}
    </Summary>
  );
  if (kind === "link" || !host || IS_EMBEDDED) return summary(<OpenButton card={card} />);
  if (!isAccepted) return summary(<AcceptHostButton url={url} />);
  const source = { card, url, fallback: summary(<OpenButton card={card} />, `Could not load ${url}`) };
  return kind === "image" ? <Picture key={url} {...source} /> : <Player key={url} {...source} />;
}

/** Nothing is loaded from a host until the person has accepted it (A5). */
function AcceptHostButton({ url }: { url: string }) {
  const { label, hint } = gateWords(url);
  return (
    <button type="button" className="media-notice" title={hint} onClick={() => acceptHost(url)}>
      {label}
    </button>
  );
}
