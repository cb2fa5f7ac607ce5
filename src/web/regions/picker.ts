import { useState } from "preact/compat";
import type { Box } from "../../model/board/geometry.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import type { Mark } from "../../model/marks.ts";
import type { Pointer, RegionPointer } from "../../model/pointer.ts";
import { illustrated } from "../pointing/illustrations.ts";

export type RegionTool = "box" | Mark["type"];

export interface Picked {
  page?: number;
  box: Box;
  marks: Mark[];
}

/** The region that the person is making in one version of a document. Its layers and its tools share it. */
export interface RegionPicker {
  path: DocumentPath;
  version: Version;
  /** With none, the layers let the pointer through to what is under them. */
  tool?: RegionTool;
  setTool(tool: RegionTool | undefined): void;
  picked?: Picked;
  pick(picked: Picked | undefined): void;
  /** For `reportSelection`. */
  pointer?: RegionPointer;
  /** For `PointerActions` and `usePointerCommands`: a remark that is made of it carries the marks. */
  pointers(): Pointer[];
}

export function useRegionPicker(path: DocumentPath, version: Version, firstTool?: RegionTool): RegionPicker {
  const [tool, setTool] = useState(firstTool);
  const [kept, keep] = useState<{ version: Version; picked?: Picked }>();
  // What was drawn over other pixels means nothing on these (P9).
  const picked = kept?.version === version ? kept.picked : undefined;
  const pointer = picked && { kind: "region" as const, path, version, page: picked.page, box: picked.box };
  return {
    ...{ path, version, tool, setTool, picked, pointer },
    pick: (next) => keep({ version, picked: next }),
    pointers: () => (pointer ? [illustrated(pointer, () => ({ marks: picked.marks }))] : []),
  };
}
