import type { SQLInputValue, SQLOutputValue } from "node:sqlite";
import { inflateRawSync } from "node:zlib";
import { compress, keyOf } from "./packing.ts";

/** Step N takes `state.db` from version N to N + 1. A released step is never edited: add another. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE records (scope TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (scope, key)) WITHOUT ROWID;

  -- The last version seen of each file (null once deleted), and a copy of it as of change copy_at.
  CREATE TABLE documents (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, version TEXT, stamp TEXT);
  CREATE INDEX documents_by_path ON documents (path);
  CREATE INDEX documents_by_version ON documents (version);
  CREATE TABLE copies (document INTEGER PRIMARY KEY, copy_at INTEGER NOT NULL, body BLOB NOT NULL);

  CREATE TABLE conversations (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, client TEXT NOT NULL, started_at INTEGER NOT NULL, folder TEXT,
    looked_at INTEGER NOT NULL, told_at INTEGER NOT NULL
  ) WITHOUT ROWID;

  CREATE TABLE receipts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, conversation TEXT NOT NULL, tool TEXT NOT NULL,
    kind TEXT NOT NULL, call_id TEXT, path TEXT, pointers TEXT, refusal TEXT, note TEXT, served TEXT,
    served_size INTEGER, undoes TEXT, undone_by INTEGER, outside_fence INTEGER
  );
  CREATE INDEX receipts_by_conversation ON receipts (conversation);
  CREATE INDEX receipts_by_path ON receipts (path) WHERE path IS NOT NULL;
  CREATE INDEX receipts_by_call ON receipts (call_id) WHERE call_id IS NOT NULL;

  -- A step of one document, or a move of any file or folder. It is an intent while pending.
  CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, receipt INTEGER, call_id TEXT, document INTEGER,
    path TEXT NOT NULL, moved_from TEXT, before TEXT, after TEXT, summary TEXT NOT NULL, typed INTEGER NOT NULL,
    erased INTEGER NOT NULL, pending INTEGER, unseen TEXT, patch BLOB, board BLOB
  );
  CREATE INDEX changes_by_document ON changes (document);
  CREATE INDEX changes_by_receipt ON changes (receipt);
  CREATE INDEX changes_by_call ON changes (call_id) WHERE call_id IS NOT NULL;
  CREATE INDEX changes_by_origin ON changes (moved_from) WHERE moved_from IS NOT NULL;
  CREATE INDEX changes_pending ON changes (pending) WHERE pending IS NOT NULL;

  CREATE TABLE served (hash TEXT PRIMARY KEY, used_at INTEGER NOT NULL, body BLOB NOT NULL);
  CREATE INDEX served_by_use ON served (used_at);

  -- The parts of documents that each conversation was shown, and the document's last step at the time.
  CREATE TABLE sightings (
    id INTEGER PRIMARY KEY, at INTEGER NOT NULL, conversation TEXT NOT NULL, document INTEGER NOT NULL,
    step INTEGER NOT NULL, pointer TEXT NOT NULL, UNIQUE (conversation, document, pointer)
  );

  CREATE TABLE queue (
    id INTEGER PRIMARY KEY AUTOINCREMENT, pointer TEXT NOT NULL, note TEXT NOT NULL, added_at INTEGER NOT NULL,
    by_person INTEGER NOT NULL, disclosed TEXT NOT NULL, call_id TEXT, pulled_at INTEGER
  );
  `,
  `
  UPDATE receipts SET pointers = name_whole(pointers) WHERE pointers IS NOT NULL;
  UPDATE sightings SET pointer = name_whole(pointer);
  UPDATE queue SET pointer = name_whole(pointer);
  UPDATE records SET value = name_whole(value);
  ALTER TABLE sightings RENAME TO reads;

  CREATE INDEX changes_unseen ON changes (document) WHERE unseen IS NOT NULL;

  -- An undo of some of a receipt names it, and its parts unless version 1 wrote it. A redo names what it made again.
  ALTER TABLE receipts ADD COLUMN part_of INTEGER;
  ALTER TABLE receipts ADD COLUMN parts TEXT;
  ALTER TABLE receipts ADD COLUMN redoes TEXT;
  CREATE INDEX receipts_by_whole ON receipts (part_of) WHERE part_of IS NOT NULL;
  UPDATE receipts SET part_of = CAST(substr(note, 23) AS INTEGER), note = NULL, undoes = NULL
    WHERE tool = 'undo' AND note LIKE 'Undid part of receipt %';

  UPDATE changes SET summary = iif(moved_from IS NULL, tally_of(summary), 'null');
  ALTER TABLE changes RENAME COLUMN summary TO tally;

  -- Which file on the disk each head is, so that a move can be proved. A stamp begins with the inode number.
  ALTER TABLE documents ADD COLUMN inode TEXT;
  ALTER TABLE documents ADD COLUMN birth TEXT;
  UPDATE documents SET inode = substr(stamp, 1, instr(stamp, ':') - 1);
  DROP INDEX documents_by_version;
  CREATE INDEX documents_by_inode ON documents (inode);

  -- Each file that a receipt served or named, by its name at the time.
  CREATE TABLE mentions (path TEXT, receipt INTEGER, PRIMARY KEY (path, receipt)) WITHOUT ROWID;
  CREATE INDEX mentions_by_receipt ON mentions (receipt);
  CREATE TRIGGER forget_mentions AFTER DELETE ON receipts BEGIN DELETE FROM mentions WHERE receipt = old.id; END;
  INSERT OR IGNORE INTO mentions SELECT p.value ->> 'path', r.id FROM receipts r, json_each(r.pointers) p;
  CREATE INDEX changes_by_destination ON changes (path) WHERE moved_from IS NOT NULL;
  DROP INDEX receipts_by_path;
  ALTER TABLE receipts DROP COLUMN path;
  ALTER TABLE receipts ADD COLUMN asked TEXT;

  -- A conversation is a client's session. Its server is the MCP process that heard those hooks.
  ALTER TABLE conversations ADD COLUMN session TEXT;
  ALTER TABLE conversations ADD COLUMN title TEXT;
  ALTER TABLE conversations ADD COLUMN server TEXT;
  ALTER TABLE conversations ADD COLUMN heard TEXT;
  CREATE INDEX conversations_by_session ON conversations (session) WHERE session IS NOT NULL;
  CREATE TABLE turns (
    conversation TEXT, number INTEGER, key TEXT NOT NULL, at INTEGER NOT NULL, prompt TEXT NOT NULL,
    PRIMARY KEY (conversation, number), UNIQUE (conversation, key)
  ) WITHOUT ROWID;
  ALTER TABLE receipts ADD COLUMN turn INTEGER;
  ALTER TABLE receipts ADD COLUMN during_command INTEGER;

  -- A kept pointer: anchors/anchors.ts says what each column means. The queue's items keep their ids.
  CREATE TABLE anchors (
    id INTEGER PRIMARY KEY AUTOINCREMENT, holder TEXT NOT NULL, document INTEGER, path TEXT NOT NULL, step INTEGER,
    deleted TEXT, version TEXT, kind TEXT NOT NULL, standing TEXT NOT NULL
  );
  CREATE INDEX anchors_by_holder ON anchors (holder);
  INSERT INTO anchors (id, holder, path, kind, standing)
    SELECT id, holder, pointer ->> 'path', pointer ->> 'kind', json_object('pointer', json(pointer), 'words', '') FROM (
      SELECT id, 'queue' AS holder, 0 AS place, pointer FROM queue
      UNION ALL SELECT NULL, r.key, e.key, e.value FROM records r, json_each(r.value) e WHERE scope = 'pointers'
      UNION ALL SELECT NULL, 'chat:' || r.key, e.key, e.value -> 'pointer'
        FROM records r, json_each(r.value, '$.settings.fence') e WHERE scope = 'chats' AND e.type = 'object'
    ) ORDER BY id IS NULL, holder, place;
  UPDATE anchors SET document =
    (SELECT id FROM documents d WHERE d.path = anchors.path ORDER BY d.version IS NULL, d.id DESC LIMIT 1);
  UPDATE anchors SET
    step = coalesce((SELECT max(id) FROM changes c WHERE c.document = anchors.document AND pending IS NULL), 0),
    deleted = (
      SELECT coalesce((SELECT before FROM changes c WHERE c.document = d.id ORDER BY c.id DESC LIMIT 1), '')
      FROM documents d WHERE d.id = anchors.document AND d.version IS NULL
    ) WHERE document IS NOT NULL;
  DELETE FROM records WHERE scope = 'pointers';
  ALTER TABLE queue DROP COLUMN pointer;
  ALTER TABLE queue ADD COLUMN anchor INTEGER;
  UPDATE queue SET anchor = id;

  -- The queue is the remarks that are not yet sent: see pointing/remarks.ts. What version 1 had delivered was over.
  ALTER TABLE queue RENAME TO remarks;
  ALTER TABLE remarks ADD COLUMN closed_at INTEGER;
  ALTER TABLE remarks ADD COLUMN thread TEXT NOT NULL DEFAULT '{}';
  UPDATE remarks SET closed_at = pulled_at, thread = json_object(
    'handing', json_object('at', pulled_at, 'to', json_object('id', '', 'client', 'an agent'), 'replies', 0)
  ) WHERE note != '' AND pulled_at IS NOT NULL;

  -- Each content once, in packs that are compressed as a whole. A head names its copy as of change copy_at.
  CREATE TABLE packs (id INTEGER PRIMARY KEY AUTOINCREMENT, size INTEGER NOT NULL, body BLOB NOT NULL);
  CREATE TABLE contents (
    key TEXT PRIMARY KEY, pack INTEGER NOT NULL, start INTEGER NOT NULL, size INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE unindexed (pack INTEGER PRIMARY KEY, entries TEXT NOT NULL);
  ALTER TABLE documents ADD COLUMN copy TEXT;
  ALTER TABLE documents ADD COLUMN copy_at INTEGER NOT NULL DEFAULT 0;
  UPDATE documents SET copy = key_of(c.body), copy_at = c.copy_at FROM copies c WHERE c.document = documents.id;
  INSERT OR IGNORE INTO contents SELECT d.copy, d.id, 0, size_of(c.body)
    FROM documents d JOIN copies c ON c.document = d.id WHERE d.copy IS NOT NULL;
  INSERT INTO packs SELECT pack, size, recompress(body) FROM contents JOIN copies ON document = pack;
  DROP TABLE copies;

  CREATE INDEX reads_by_document ON reads (document);

  -- Why a file has no text in history, or a change cannot be undone; and permissions.
  ALTER TABLE documents ADD COLUMN obstacle TEXT;
  ALTER TABLE documents ADD COLUMN mode INTEGER;
  ALTER TABLE changes ADD COLUMN obstacle TEXT;
  ALTER TABLE changes ADD COLUMN mode_before INTEGER;
  ALTER TABLE changes ADD COLUMN mode_after INTEGER;
  UPDATE changes SET obstacle = 'no-copy' WHERE patch IS NULL AND moved_from IS NULL;
  `,
  `
  -- What remarks show: pasted pictures, and their places as they looked.
  CREATE TABLE pictures (id TEXT PRIMARY KEY, added_at INTEGER NOT NULL, type TEXT NOT NULL, body BLOB NOT NULL);

  -- A link names a version.
  CREATE INDEX changes_by_version ON changes (before, document);
  `,
  `
  -- One undo may take back parts of several receipts.
  CREATE TABLE undone_parts (undo INTEGER, whole INTEGER, parts TEXT NOT NULL, PRIMARY KEY (undo, whole));
  CREATE INDEX undone_parts_by_whole ON undone_parts (whole);
  CREATE TRIGGER forget_parts AFTER DELETE ON receipts BEGIN DELETE FROM undone_parts WHERE undo = old.id; END;
  INSERT INTO undone_parts SELECT id, part_of, coalesce(parts, '[]') FROM receipts WHERE part_of IS NOT NULL;
  DROP INDEX receipts_by_whole;
  ALTER TABLE receipts DROP COLUMN part_of;
  ALTER TABLE receipts DROP COLUMN parts;

  -- The files that an undo meant to change and has not. Each is listed as it is left, so that a crash cannot hide it.
  CREATE TABLE left_files (undo INTEGER, path TEXT, PRIMARY KEY (undo, path));
  CREATE TRIGGER forget_left AFTER DELETE ON receipts BEGIN DELETE FROM left_files WHERE undo = old.id; END;
  `,
  `
  -- Which of a receipt's changes passed the fence. Of an older receipt, any may have.
  ALTER TABLE changes ADD COLUMN outside_fence INTEGER;
  UPDATE changes SET outside_fence = 1 WHERE receipt IN (SELECT id FROM receipts WHERE outside_fence);
  `,
  `
  -- Which of such a change's edits did. Of an older change that is not known, unless it made or moved a file.
  ALTER TABLE changes ADD COLUMN sides TEXT;
  UPDATE changes SET sides = 'o' WHERE outside_fence AND (before IS NULL OR moved_from IS NOT NULL);

  -- The last receipt before a move reached the disk. A long write's own is older.
  ALTER TABLE changes ADD COLUMN landed_after INTEGER;
  `,
];

/** Version 1 deflated each copy by itself. One that is damaged is no copy, and is made again. */
function fromCopy(convert: (bytes: Buffer) => SQLInputValue) {
  return (body: SQLOutputValue) => {
    try {
      return convert(inflateRawSync(body as Uint8Array));
    } catch {
      return null;
    }
  };
}

/** The functions that the steps call. */
export const CONVERSIONS: Record<string, (value: SQLOutputValue) => SQLInputValue> = {
  key_of: fromCopy(keyOf),
  size_of: fromCopy(({ length }) => length),
  recompress: fromCopy(compress),

  /** Version 1 gave the pointer to a whole file the kind `page`. Inside a JSON string the quotes would be escaped. */
  name_whole: (json) => String(json).replaceAll('"kind":"page"', '"kind":"whole"'),

  /** Version 1 stored a sentence, such as `created, +3 −0 lines` or `2 cards added, 1 edge added`. */
  tally_of(summary) {
    const [, added, removed] = /\+(\d+) −(\d+) lines$/.exec(String(summary)) ?? [];
    if (added) return JSON.stringify({ unit: "lines", added: Number(added), removed: Number(removed) });
    const counts = Array.from(
      String(summary).matchAll(/(\d+) (card|frame|edge)s? (\w+)/g),
      ([, count, noun, verb]) => ({
        noun,
        verb,
        count: Number(count),
      }),
    );
    return JSON.stringify(
      counts.length > 0 || /nothing changed$/.test(String(summary)) ? { unit: "items", counts } : null,
    );
  },
};
