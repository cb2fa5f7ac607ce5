import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pagePassages } from "../passages/page-passages.ts";
import { parseQuery } from "./query.ts";
import { type RankRequest, rank } from "./rank.ts";
import { snippetOf } from "./snippet.ts";
import { Store } from "./store.ts";

/** Indexes pages, and gives a search that answers with the texts of the passages found. */
function indexOf(pages: Record<string, string>, store = new Store(":memory:")) {
  for (const [path, text] of Object.entries(pages)) store.put(path, "", pagePassages(path.replace(".md", ""), text));
  return (query: string, options: Partial<RankRequest> = {}) =>
    rank(store, { query: parseQuery(query), limit: 10, ...options }).found.map(({ path, spot }) =>
      "from" in spot ? pages[path]?.slice(spot.from, spot.to) : undefined,
    );
}

const paragraphs = (...texts: string[]) => indexOf({ "0.md": texts.join("\n\n") });

describe("what a query finds", () => {
  test.each([
    ["计划", "发布计划已定", "设计已划掉"],
    ["发布计划", "发布计划已定", "设计已划掉"],
    ["我的猫叫什么", "猫：小白", "狗：小黑"],
    ["猫", "我的猫很好", "我的狗很好"],
    ["发布计划是什么时候定的", "发布计划已定", "今天天气很好"],
    ["ガイド", "ｶﾞｲﾄﾞを読む", "カイトを読む"],
    ["계획", "출시 계획은 확정".normalize("NFD"), "출시 날짜"],
    ["แผน", "วางแผนงาน", "อาหาร"],
    ["API", "调用API接口", "调用接口"],
    ["C++", "Written in C++.", "Written in C."],
    ["C#", "Written in C#.", "Written in C++."],
    ["foo-bar", "Run foo-bar now", "Run it now"],
    ["what?", "But what of it", "But who"],
    ["cafe resume", "Café résumé".normalize("NFD"), "Tea"],
    ["STRASSE Lodz", "Straße in Łódź", "Weg"],
    ["планы", "О новом плане", "О новой планете"],
    ["елка", "Под ёлкой", "Под дубом"],
    ["running migrations", "We run the migration", "We walk"],
    ["How do we rotate the keys?", "Key rotation is monthly", "How do we do the dishes?"],
    ['"blue whale"', "A blue whale", "A whale, blue"],
    ["«to be or not»", "To be, or not", "Not to be"],
    ['"发布计划"', "发布计划已定", "计划发布"],
    ['"red fox" jumps', "The red fox sleeps", "The fox jumps"],
    ["organiza", "Our organization", "Our orchard"],
    ["runn", "Still running", "Still ruined"],
    ["كتاب", "هذا كِتَابٌ جديد", "هذا كاتب جديد"],
    ["كِتَابٌ", "هذا كتـــاب جديد", "هذا كاتب جديد"],
    ["احمد", "جاء أَحْمَد", "جاء محمد"],
    ["كتاب", "این کتاب است", "این کاتب است"],
    ["שלום", "שָׁלוֹם עולם", "שלם עולם"],
    ["ܫܠܡܐ", "ܫܠܳܡܳܐ", "ܥܠܡܐ"],
    ["जरूर", "ज\u093cरूर आना", "जरा आना"],
    ["काम", "काम करो", "कम करो"],
    ["میخواهم", "می\u200cخواهم", "می روم"],
    ["cooperation", "co\u00adop\u200bera\u2060ti\ufeffon", "co op"],
    ["coop\u00aderat\u200e", "cooperation", "co op"],
    ['"葛飾区"', "葛\u{e0100}飾\u200b区", "葛と飾区"],
    ["🚀", "Launch 🚀", "Launch 🎉"],
    ['NOT NEAR(a "b', "It is near b", "Far away"],
  ])("%s finds %s, and not %s", (query, wanted, other) => {
    expect(paragraphs(other, wanted)(query)).toEqual([wanted]);
  });

  test("a whole word is a prefix only with a star or while typing, and then the whole word comes first", () => {
    const search = paragraphs("planetarium", "a plan among many other words");
    expect(search("plan")).toEqual(["a plan among many other words"]);
    expect(search("plan*")).toHaveLength(2);
    expect(search("plan", { typing: true })).toEqual(["a plan among many other words", "planetarium"]);
    expect(search("plan ", { typing: true })).toHaveLength(1);
  });

  test("the parts of a name rank higher together", () => {
    expect(paragraphs("bar then foo", "then foo-bar", "x", "y", "z")("foo-bar")[0]).toBe("then foo-bar");
  });

  test("a heading finds its first passage, and lifts the others that match", () => {
    const search = indexOf({ "a.md": "# Other\n\nzero\n\ncost x\n\n# Risks\n\nfirst\n\nsecond\n\ncost y" });
    expect(search("risks")).toEqual(["first"]);
    expect(search("risks cost").filter((text) => text?.startsWith("cost"))).toEqual(["cost y", "cost x"]);
  });

  test("one long document does not crowd out the others", () => {
    const search = indexOf({ "a.md": "kiwi\n\n".repeat(20), "b.md": "a kiwi among other fruit" });
    expect(search("kiwi", { limit: 4 })).toContain("a kiwi among other fruit");
  });

  test("a path keeps to one folder, not to those whose names start alike", () => {
    const search = indexOf({ "n/a.md": "kiwi 1", "n-old/a.md": "kiwi 2", "n0/a.md": "kiwi 3", "n.md": "kiwi 4" });
    expect(search("kiwi", { under: "n" })).toEqual(["kiwi 1"]);
    expect(search("kiwi", { under: "n.md" })).toEqual(["kiwi 4"]);
  });

  test("among very common words, the passages with the rare one or with all of them lead", () => {
    const filler = "ant\n\nbee\n\ncow\n\n".repeat(21_000);
    const search = indexOf({ "a.md": filler, "b.md": "ant bee", "c.md": "yak" });
    expect(search("ant bee yak", { limit: 2 })).toEqual(["yak", "ant bee"]);
    expect(search("ant bee yak")).toHaveLength(10);
  });

  test("no query is a syntax error", async () => {
    const search = paragraphs("some text", "发布计划");
    const piece = fc.oneof(
      fc.constantFrom(...'" * ^ ( ) : - + AND OR NEAR { } \\ \0 ㈠ ½ 计'.split(" "), " "),
      fc.string({ unit: "binary", maxLength: 3 }),
    );
    await fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        expect(search(`${pieces.join("")} text`, { typing: true })).toBeInstanceOf(Array);
      }),
      { seed: 8, numRuns: 500 },
    );
  });

  test("a query past the limit is refused", () => {
    expect(() => parseQuery("a ".repeat(1001))).toThrow(/2000 characters/);
  });
});

test("an index that followed a page's edits finds what a new one finds", async () => {
  const block = fc.constantFrom("ant", "bee ant", "cow", "# ant", "## bee", "# cow", "dog:");
  const page = fc.array(block, { maxLength: 8 }).map((blocks) => blocks.join("\n\n"));
  const found = (store: Store, word: string) =>
    rank(store, { query: parseQuery(word), limit: 100 }).found.map((each) => JSON.stringify(each));
  await fc.assert(
    fc.property(fc.array(page, { minLength: 2, maxLength: 4 }), (versions) => {
      const [followed, fresh] = [new Store(":memory:"), new Store(":memory:")];
      for (const text of versions) indexOf({ "p.md": text }, followed);
      indexOf({ "p.md": versions.at(-1) ?? "" }, fresh);
      for (const word of ["ant", "bee", "cow", "p"])
        expect(found(followed, word).sort()).toEqual(found(fresh, word).sort());
    }),
    { seed: 8, numRuns: 150 },
  );
});

describe("a snippet", () => {
  const marked = (text: string, query: string) => {
    const { required, optional } = parseQuery(query);
    const { snippet, marks } = snippetOf(text, [...required, ...optional]);
    return marks.reduceRight(
      (line, { from, to }) => `${line.slice(0, from)}«${line.slice(from, to)}»${line.slice(to)}`,
      snippet,
    );
  };

  test.each([
    ["We ran\n  the Migrations.", "migration", "We ran the «Migrations»."],
    ["发布计划已定", "计划", "发布«计划»已定"],
    ["هذا كِتَابٌ جديد", "كتاب", "هذا «كِتَابٌ» جديد"],
    ["发\u200b布\u200b计\u200b划已定", "计划", "发\u200b布\u200b«计\u200b划»已定"],
    ["A blue sky, a blue whale", '"blue whale"', "A blue sky, a «blue whale»"],
  ])("of %j marks %s", (text, query, expected) => expect(marked(text, query)).toBe(expected));

  test("shows the place with the most of the query, and says that it is cut", () => {
    const filler = "word ".repeat(200);
    expect(marked(`kiwi ${filler} kiwi and lime ${filler}`, "kiwi lime")).toMatch(
      /^…(word )+«kiwi» and «lime»( word)+…$/,
    );
  });

  test("skips embedded data of any size", () => {
    expect(marked(`![](data:image/png;base64,${"Ab+/".repeat(3e6)}) kiwi`, "kiwi ab")).toMatch(/^…[^«]*«kiwi»$/);
  });
});
