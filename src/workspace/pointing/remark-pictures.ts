import { hash } from "node:crypto";
import { Refusal } from "../../model/errors.ts";
import { joinPictures, type RemarkPicture, type Thread } from "../../model/remark.ts";
import type { ImageBlock } from "../../model/tool.ts";
import type { Anchor } from "../anchors/anchors.ts";
import { versionOf } from "../disk/disk.ts";
import type { Background } from "../events.ts";
import type { Reading } from "../kinds/kind.ts";
import { scaleBytes } from "../pictures/pictures.ts";
import type { Database } from "../state/database.ts";

/** How long a picture waits for its remark, which may be a draft in some browser. */
const DRAFT_MS = 30 * 24 * 60 * 60_000;

/** Why a picture could show more than its passage holds, if it could (P1). */
function doubtAbout({ isScripted, drawnFrom }: RemarkPicture, { isLost, words }: Anchor): string | undefined {
  if (isScripted) return "the mock-up's scripts could have drawn anything in it";
  if (drawnFrom && (isLost || hash("sha256", words) !== drawnFrom)) return "the element has changed since it was drawn";
  return undefined;
}

const UNUSED = "NOT EXISTS (SELECT 1 FROM remarks WHERE instr(thread, pictures.id))";

/** The pictures that remarks carry: those that came from the browser, and how their places looked. None is a file. */
export class RemarkPictures {
  readonly #db: Database;
  readonly #background: Background;
  readonly #making = new Map<string, Promise<void>>();

  constructor({ db, background }: { db: Database; background: Background }) {
    this.#db = db;
    this.#background = background;
  }

  /** Refuses what is no picture. Gives its id. */
  async add(bytes: Uint8Array): Promise<string> {
    const id = versionOf(bytes);
    this.#store(id, await scaleBytes(bytes));
    return id;
  }

  /** For one that is made in the background. If that fails, `get` says that it is not kept. */
  keep(id: string, making: Promise<ImageBlock>): void {
    const stored = making.then((image) => this.#background.run(() => this.#store(id, image))).catch(() => {});
    this.#making.set(id, stored);
    void stored.then(() => this.#making.get(id) === stored && this.#making.delete(id));
  }

  async get(id: string): Promise<ImageBlock> {
    await this.#making.get(id);
    const row = this.#db.get<{ type: string; body: Uint8Array }>("SELECT type, body FROM pictures WHERE id = ?", id);
    if (!row) throw new Refusal("NOT_FOUND", "That picture is not kept.");
    return { type: "image", mimeType: row.type, data: Buffer.from(row.body).toString("base64") };
  }

  /** The pictures of a thread's messages, as an agent gets them. */
  partsOf(remark: Thread & { anchor: Anchor }, { boundsReads }: { boundsReads: boolean }): Reading["parts"] {
    return joinPictures(remark.pictures, ...remark.replies.map((reply) => reply.pictures)).flatMap((picture) => {
      const { id, caption = "The person pasted this picture:" } = picture;
      if (id === undefined) return [caption];
      const doubt = boundsReads && doubtAbout(picture, remark.anchor);
      return [
        caption,
        doubt ? `Its picture is left out under Only this, since ${doubt}.` : { picture: () => this.get(id) },
      ];
    });
  }

  /** Those that a remark had before it was deleted, unless another has them too. */
  release(ids: string[]): void {
    for (const id of ids) this.#db.run(`DELETE FROM pictures WHERE id = ? AND ${UNUSED}`, id);
  }

  #store(id: string, { mimeType, data }: ImageBlock): void {
    this.#db.run(`DELETE FROM pictures WHERE added_at < ? AND ${UNUSED}`, Date.now() - DRAFT_MS);
    const sql = "INSERT OR REPLACE INTO pictures (id, added_at, type, body) VALUES (?, ?, ?, ?)";
    this.#db.run(sql, id, Date.now(), mimeType, Buffer.from(data, "base64"));
  }
}
