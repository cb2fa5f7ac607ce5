import type { Pointer } from "../../model/pointer.ts";
import { useAnswer } from "../connection/transport.ts";
import { FailureText } from "../ui/form.tsx";
import { LongText } from "../ui/LongText.tsx";
import { count } from "../ui/wording.ts";

/** Exactly what the agent will get for a pointer. */
export default function Preview({ pointer, remark }: { pointer: Pointer; remark?: number }) {
  const { value, failure } = useAnswer("pointer.preview", { pointer, remark }, [
    "queue.changed",
    "fence.changed",
    "history.receipt",
  ]);
  if (!value) return <FailureText failure={failure} />;
  return (
    <>
      <LongText label="What the agent will get" text={value.text} />
      <p className="pt-1 text-faint text-xs">
        The agent gets exactly this: {count(value.size, "character")}
        {value.images > 0 && ` and ${count(value.images, "image")}`}.
      </p>
    </>
  );
}
