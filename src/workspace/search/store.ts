import { DatabaseSync, type StatementSync } from "node:sqlite";
import type { DocumentPath } from "../../model/document.ts";
import { documentName, isDocument } from "../../model/kinds.ts";
import { type Link, linkKeyOf } from "../../model/page/links.ts";
import { digestOf, type Located, type Passage, type Unread } from "../passages/passage.ts";
import { plannedOnce } from "../state/planning.ts";
import type { Word } from "./query.ts";
import { codeTokensOf, type Token, tokensOf } from "./words.ts";

/** Raise it whenever the tables, the passages or the terms change: an index of another format is built again. */
const FORMAT = 6;
const MOST_COMPLETIONS = 24;

const SCHEMA = `
  CREATE TABLE documents (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL);
  CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL,
    spot TEXT NOT NULL, headings TEXT NOT NULL, digest TEXT NOT NULL, opens INTEGER NOT NULL
  );
  CREATE INDEX passages_of_document ON passages (document);
  CREATE TABLE links (key TEXT NOT NULL, document INTEGER NOT NULL, passage INTEGER NOT NULL, style TEXT NOT NULL, target TEXT NOT NULL);
  CREATE INDEX links_by_key ON links (key);
  CREATE INDEX links_of_document ON links (document);
  CREATE TABLE unread (path TEXT PRIMARY KEY, what TEXT NOT NULL) WITHOUT ROWID;
  -- Words as they are spelt, because the start of a word need not be the start of its stem.
  CREATE TABLE words (word TEXT PRIMARY KEY, term TEXT NOT NULL) WITHOUT ROWID;
  -- Fed with terms that are already cut and stemmed, so the tokenizer only has to split at spaces.
  CREATE VIRTUAL TABLE terms USING fts5 (
    opens, inherits, body, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '+#'"
  );
  PRAGMA user_version = ${FORMAT};`;

const LOCATED = "documents.path, passages.spot, passages.headings, passages.digest";
/** "0" is the character after "/". */
const IS_UNDER = "path = :under OR (path >= :under || '/' AND path < :under || '0')";
const IS_LEFT_OUT = "path IN (SELECT value FROM json_each(:without))";

interface PassageRow {
  id: number;
  path: string;
  spot: string;
  headings: string;
  digest: string;
  opens: number;
}

export interface Scope {
  /** A file or a folder. */
  under?: DocumentPath;
  without?: DocumentPath[];
  /** Only passages that match this expression too are scored. It adds nothing to their scores. */
  among?: string;
}

const locate = ({ path, spot, headings, digest }: PassageRow): Located => ({
  path,
  spot: JSON.parse(spot),
  headings: JSON.parse(headings),
  digest,
});

/** The index: which terms each passage has, and which names it links to. */
export class Store {
  readonly #db: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  readonly #savedWords = new Set<string>();

  /** Throws if the file is damaged or of another format. */
  constructor(file: string) {
    this.#db = new DatabaseSync(file);
    try {
      this.#db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4000000");
      const format = this.#sql("PRAGMA user_version").get()?.user_version;
      if (format === 0) this.#db.exec(`BEGIN; ${SCHEMA} COMMIT`);
      else if (format !== FORMAT) throw new Error(`The index has format ${format}.`);
    } catch (error) {
      this.#db.close();
      throw error;
    }
  }

  /** Drops what was not committed. */
  close(): void {
    this.#db.close();
  }

  commit(): void {
    if (this.#db.isTransaction) this.#db.exec("COMMIT");
  }

  paths(): DocumentPath[] {
    return this.#rows<{ path: string }>("SELECT path FROM documents").map(({ path }) => path);
  }

  stampOf(path: DocumentPath): string | undefined {
    return this.#rows<{ stamp: string }>("SELECT stamp FROM documents WHERE path = ?", path)[0]?.stamp;
  }

  remove(path: DocumentPath): void {
    this.put(path, "", []);
    this.#sql("DELETE FROM documents WHERE path = ?").run(path);
    this.setUnread(path, undefined);
  }

  setUnread(path: DocumentPath, unread: Unread | undefined): void {
    if (unread) this.#sql("INSERT OR REPLACE INTO unread VALUES (?, ?)").run(path, JSON.stringify(unread));
    else this.#sql("DELETE FROM unread WHERE path = ?").run(path);
  }

  /** The documents that are not in the index whole. */
  unread(): [DocumentPath, Unread][] {
    const rows = this.#rows<{ path: string; what: string }>("SELECT path, what FROM unread ORDER BY path");
    return rows.map(({ path, what }) => [path, JSON.parse(what)]);
  }

  /** Passages that are as they were keep their terms, so a small edit to a long document is a small job. */
  put(path: DocumentPath, stamp: string, contents: Passage[]): void {
    if (!this.#db.isTransaction) this.#db.exec("BEGIN");
    const document = this.#stamp(path, stamp);
    const oldRows = this.#rows<PassageRow>("SELECT * FROM passages WHERE document = ? ORDER BY id DESC", document);
    const old = Map.groupBy(oldRows, (row) => `${row.digest}${row.opens}${row.headings}`);
    if (oldRows.length > 0) this.#sql("DELETE FROM links WHERE document = ?").run(document);

    for (const passage of contents) {
      const spot = JSON.stringify(passage.spot);
      const headings = JSON.stringify(passage.headings);
      const digest = digestOf(passage.text);
      const kept = old.get(`${digest}${passage.opens.length}${headings}`)?.pop();
      let id = kept?.id;
      if (id === undefined) {
        const insert = this.#sql(
          "INSERT INTO passages (document, spot, headings, digest, opens) VALUES (?, ?, ?, ?, ?)",
        );
        id = Number(insert.run(document, spot, headings, digest, passage.opens.length).lastInsertRowid);
        this.#addTerms(id, path, passage);
      } else if (kept?.spot !== spot) this.#sql("UPDATE passages SET spot = ? WHERE id = ?").run(spot, id);
      for (const link of passage.links ?? []) {
        this.#sql("INSERT INTO links VALUES (?, ?, ?, ?, ?)").run(linkKeyOf(link), document, id, link.as, link.target);
      }
    }

    for (const { id } of [...old.values()].flat()) {
      this.#sql("DELETE FROM terms WHERE rowid = ?").run(id);
      this.#sql("DELETE FROM passages WHERE id = ?").run(id);
    }
  }

  /** How many passages hold a phrase, counting no further than `most`. */
  count(phrase: string, most: number): number {
    const query = "SELECT count(*) AS count FROM (SELECT 1 FROM terms WHERE terms MATCH ? LIMIT ?)";
    return this.#rows<{ count: number }>(query, `"${phrase}"`, most)[0]?.count ?? 0;
  }

  /** Any one document that has a term. */
  holderOf(term: string, { under = "", without = [] }: Scope): DocumentPath | undefined {
    const row = this.#sql(`
      SELECT path FROM terms CROSS JOIN passages ON passages.id = terms.rowid CROSS JOIN documents ON documents.id = document
      WHERE terms MATCH :phrase AND (:under = '' OR ${IS_UNDER}) AND NOT ${IS_LEFT_OUT} LIMIT 1`).get({
      phrase: `"${term}"`,
      under,
      without: JSON.stringify(without),
    });
    return row?.path as DocumentPath | undefined;
  }

  /** Those that a passage has, or once had. */
  wordsAmong(spellings: string[]): Word[] {
    const query = "SELECT word, term FROM words WHERE word IN (SELECT value FROM json_each(?))";
    return this.#rows<Word>(query, JSON.stringify(spellings));
  }

  /** The terms of the shortest words that start this way. */
  completions(start: string): string[] {
    const query =
      "SELECT term FROM words WHERE word >= ? AND word < ? GROUP BY term ORDER BY min(length(word)) LIMIT ?";
    return this.#rows<{ term: string }>(query, start, `${start}\u{10ffff}`, MOST_COMPLETIONS).map(({ term }) => term);
  }

  /** The passages that match, best first by BM25, less those that match only in headings that they inherit. */
  match(expression: string, { under, without = [], among = "" }: Scope, limit: number): Located[] {
    const passagesOf = (test: string) =>
      `(SELECT passages.id FROM documents JOIN passages ON document = documents.id WHERE ${test})`;
    const rows = this.#sql(`
      SELECT ${LOCATED} FROM (
        SELECT rowid AS id, bm25(terms) AS score FROM terms
        WHERE terms MATCH :expression
          AND (:under = '' OR +rowid IN ${passagesOf(IS_UNDER)})
          AND (:without = '[]' OR +rowid NOT IN ${passagesOf(IS_LEFT_OUT)})
          AND (:among = '' OR +rowid IN (SELECT rowid FROM terms WHERE terms MATCH :among))
          AND bm25(terms, 1, 0, 1) < 0
        ORDER BY score, id LIMIT :limit
      ) AS best
      JOIN passages USING (id) JOIN documents ON documents.id = document ORDER BY score, best.id`).all({
      expression,
      among,
      under: under ?? "",
      without: JSON.stringify(without),
      limit,
    });
    return (rows as unknown as PassageRow[]).map(locate);
  }

  /** The links whose targets have one of these names, by document and in order. */
  linksNamed(keys: string[]): (Located & Link)[] {
    const query = `
      SELECT ${LOCATED}, style, target FROM links
      JOIN passages ON passages.id = passage JOIN documents ON documents.id = links.document
      WHERE key IN (SELECT value FROM json_each(?)) ORDER BY path, links.rowid`;
    return this.#rows<PassageRow & { style: Link["as"]; target: string }>(query, JSON.stringify(keys)).map((row) => ({
      ...locate(row),
      as: row.style,
      target: row.target,
    }));
  }

  /** Not an upsert with RETURNING: that takes a savepoint, at which FTS5 writes out a segment for every document. */
  #stamp(path: DocumentPath, stamp: string): number {
    const [known] = this.#rows<{ id: number }>("SELECT id FROM documents WHERE path = ?", path);
    if (known) this.#sql("UPDATE documents SET stamp = ? WHERE id = ?").run(stamp, known.id);
    const insert = this.#sql("INSERT INTO documents (path, stamp) VALUES (?, ?)");
    return known?.id ?? Number(insert.run(path, stamp).lastInsertRowid);
  }

  #addTerms(id: number, path: DocumentPath, { headings, opens, text }: Passage): void {
    const above = [documentName(path), ...headings];
    const inherits = above.slice(0, Math.max(0, above.length - opens.length));
    const read = isDocument(path) ? tokensOf : codeTokensOf;
    const columns = [opens.join("\n"), inherits.join("\n"), text].map((column) => this.#termsOf(read(column)));
    this.#sql("INSERT INTO terms (rowid, opens, inherits, body) VALUES (?, ?, ?, ?)").run(id, ...columns);
  }

  #termsOf(tokens: Iterable<Token>): string {
    const terms: string[] = [];
    for (const { term, word } of tokens) {
      terms.push(term);
      if (!word || this.#savedWords.has(word)) continue;
      if (this.#savedWords.size > 500_000) this.#savedWords.clear();
      this.#savedWords.add(word);
      this.#sql("INSERT OR IGNORE INTO words VALUES (?, ?)").run(word, term);
    }
    return terms.join(" ");
  }

  #rows<Row>(query: string, ...values: (string | number)[]): Row[] {
    return this.#sql(query).all(...values) as Row[];
  }

  #sql(query: string): StatementSync {
    let statement = this.#statements.get(query);
    if (!statement) {
      statement = this.#db.prepare(plannedOnce(query));
      this.#statements.set(query, statement);
    }
    return statement;
  }
}
