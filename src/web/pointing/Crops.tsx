import type { QueueItem } from "../../model/wire/attention.ts";
import { useAnswer } from "../connection/transport.ts";
import { Kept, Thumbnail } from "./Pictures.tsx";

/** The remark's place as it looked. Once the file has been replaced, the same place in the new one is beside it. */
export default function Crops({ id, remark: { pointer, replacedBy } }: { id: string; remark: QueueItem }) {
  if (!replacedBy) return <Kept id={id} label="What was pointed at" />;
  const today = pointer.kind === "region" ? { ...pointer, version: replacedBy } : pointer;
  return (
    <div className="grid grid-cols-2 gap-x-2 gap-y-1 text-faint text-xs">
      <span>Then</span>
      <span>Now</span>
      <Kept id={id} label="As it was" />
      <Today key={replacedBy} pointer={today} />
    </div>
  );
}

const Today = ({ pointer }: Pick<QueueItem, "pointer">) => (
  <Thumbnail label="As it is now" {...useAnswer("pointer.picture", { pointer })} />
);
