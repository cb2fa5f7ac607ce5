// From an agent's call to the pixels of a region of a 24-megapixel photo.
import { startDesk } from "../../e2e/harness/desk.ts";
import { decodeImage, makeImage, withOrientation } from "../../src/workspace/pictures/testing/images.ts";
import type { Row } from "../row.ts";
import { median, timed } from "../timing.ts";

const ROUNDS = 5;
const TARGET_MS = 1000;

/** With grain, so that it is as heavy as a camera's: about 8 MB. It was taken upright, so it is stored on its side. */
function photo(): Buffer {
  let seed = 1;
  const pixels = makeImage(
    6000,
    4000,
    (x, y) => {
      seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
      const grain = (seed >>> 16) % 24;
      return [x / 30 + grain, y / 20 + grain, 100 + 60 * Math.sin(x / 50) + grain, 255];
    },
    "jpeg",
  );
  return withOrientation(pixels, 6);
}

export default async function measure(): Promise<Row[]> {
  const desk = startDesk();
  const [first, next, whole]: [number[], number[], number[]] = [[], [], []];
  try {
    desk.write("photo.jpg", photo());
    const agent = await desk.mcp();
    const read = async (x: number, y: number) => {
      let data = "";
      const time = await timed(async () => {
        const { content } = await agent.call("link_read", {
          link: `onlythis://project/photo.jpg#xywh=${x},${y},800,600`,
        });
        data = content.find((block) => block.type === "image")?.data ?? "";
      });
      const { width, height } = decodeImage({ data });
      if (width !== 800 || height !== 600) throw new Error(`The region came as ${width} × ${height}.`);
      return time;
    };
    for (let round = 0; round < ROUNDS; round++) {
      // A new daemon has neither read the file nor started its worker.
      await agent.call("roots_describe");
      first.push(await read(0, 5400));
      next.push(await read(2000, 1000));
      await desk.stop();
      await agent.call("roots_describe");
      whole.push(
        await timed(() => agent.call("link_read", { link: "onlythis://project/photo.jpg#xywh=0,0,4000,6000" })),
      );
      await desk.stop();
    }
  } finally {
    await desk.close();
  }
  const row = (measure: string, ours: number) => ({
    measure,
    unit: "ms",
    ours,
    target: "under 1 s",
    met: ours < TARGET_MS,
  });
  return [
    row("A region of 800 × 600 in a 24-megapixel photo, from a daemon that has not seen it", median(first)),
    row("Another region of it", median(next)),
    row("All of it as a region: the first result, with a scaled view and sharp pieces", median(whole)),
  ];
}
