import type { RemarkPicture } from "../../model/remark.ts";
import type { QueueItem } from "../../model/wire/attention.ts";
import { onDemand } from "../connection/on-demand.tsx";
import { Boundary } from "../ui/EmptyState.tsx";
import { showFailure } from "../ui/toast.ts";
import { keepPicture } from "./illustrations.ts";

const Pictures = onDemand(() => import("./Pictures.tsx"));
const Crops = onDemand(() => import("./Crops.tsx"));

interface Props {
  pictures?: RemarkPicture[];
  onChange?(left: RemarkPicture[]): void;
  className?: string;
}

export const RemarkPictures = ({ pictures = [], onChange, className }: Props) =>
  pictures.length > 0 && (
    <div className={className}>
      <Boundary>
        <Pictures pictures={pictures} onChange={onChange} />
      </Boundary>
    </div>
  );

export const RemarkCrop = ({ remark }: { remark: QueueItem }) =>
  remark.crop && (
    <div className="px-2.5 pb-2">
      <Boundary>
        <Crops id={remark.crop} remark={remark} />
      </Boundary>
    </div>
  );

/** For a note's field. What a spreadsheet copies comes with a picture of itself, and is pasted as text. */
export const pastingPictures = (add: (pictures: RemarkPicture[]) => unknown) => (event: ClipboardEvent) => {
  const { files, types } = event.clipboardData ?? new DataTransfer();
  const pictures = [...files].filter(({ type }) => type.startsWith("image/"));
  if (pictures.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
  event.preventDefault();
  event.stopPropagation();
  Promise.all(pictures.map((picture) => keepPicture(picture)))
    .then(add)
    .catch(showFailure);
};
