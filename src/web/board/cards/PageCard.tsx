import { FileText, Heading as HeadingIcon } from "lucide-react";
import { useState } from "preact/compat";
import { cardName } from "../../../model/board/card.ts";
import type { Card } from "../../../model/board/types.ts";
import type { DocumentPath } from "../../../model/document.ts";
import { type Heading, headingsOf } from "../../../model/page/outline.ts";
import { subpathOf } from "../../../model/page/subpath.ts";
import { readPageText } from "../../connection/pages.ts";
import { PageExcerpt } from "../../markdown/Markdown.tsx";
import { IconButton } from "../../ui/Button.tsx";
import { Menu, type MenuEntry } from "../../ui/Menu.tsx";
import { showFailure, toast } from "../../ui/toast.ts";
import { followOverflow } from "../contents/overflow.ts";
import { useEditor } from "../editor.ts";
import { OpenButton } from "./OpenButton.tsx";

interface Props {
  card: Card;
  path: DocumentPath;
}

export default function PageCard({ card, path }: Props) {
  const { isWritable } = useEditor();
  return (
    <>
      <header className="sticky top-0 z-1 flex h-9 touch-none items-center border-b bg-(--card-fill) pr-1 pl-4 text-muted text-sm">
        <FileText size={14} />
        <span className="mx-2 flex-1 truncate font-medium">{cardName(card)}</span>
        {isWritable && <HeadingMenu card={card} path={path} />}
        <OpenButton card={card} />
      </header>
      <div ref={followOverflow} className="card-text">
        <PageExcerpt path={path} subpath={card.subpath} />
      </div>
    </>
  );
}

/** Narrows the card to one section, which is then also all that an agent gets of it (P3). */
function HeadingMenu({ card, path }: Props) {
  const editor = useEditor();
  const [text, setText] = useState("");
  const load = () => readPageText(path).then((page = "") => setText(page), showFailure);
  const show = (subpath: string | null) => editor.edit([{ op: "update", id: card.id, subpath }]);

  function narrowTo(heading: Heading): void {
    const subpath = subpathOf(text, heading);
    if (subpath) show(subpath);
    else toast(`More than one heading is called “${heading.text}”. Rename one of them first.`);
  }
  const items = (): MenuEntry[] => [
    { label: "The whole page", run: () => show(null) },
    "separator",
    ...headingsOf(text).map((heading) => ({
      label: "\u2003".repeat(heading.path.length - 1) + heading.text,
      run: () => narrowTo(heading),
    })),
  ];
  return (
    <Menu align="end" items={items}>
      <IconButton label="Show one heading" icon={HeadingIcon} onPointerDownCapture={load} onFocus={load} />
    </Menu>
  );
}
