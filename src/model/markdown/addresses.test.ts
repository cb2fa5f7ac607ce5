import { expect, test } from "vitest";
import { inlineTreeOf } from "./structure.ts";

test.each([
  "see «www.example.com/a». Or «http://localhost:3000»!",
  "见«https://example.com/a»然后，再看«https://example.com»这里",
  "«https://zh.wikipedia.org/wiki/北京市_(中国)»，很大",
  "«https://example.com/s?q=中文&p=2»。«https://example.com/b»です",
  "(«https://en.wikipedia.org/wiki/A_(b)») [«https://example.com/a»]",
  "_«https://example.com»_ **«https://example.com/a_b»** `https://example.com`",
  "«a.b@example.com». Not react@19.1.0, git@example.com:a/b.git, plan.md, awww.so or https://a_b.com",
  "«onlythis://p/a.md?v=1#L2».",
])("the addresses in %s", (marked) => {
  const text = marked.replace(/[«»]/g, "");
  const found: string[] = [];
  inlineTreeOf(text).iterate({
    enter: ({ name, from, to }) => void (name === "URL" && found.push(text.slice(from, to))),
  });
  expect(found).toEqual(marked.match(/(?<=«).*?(?=»)/g));
});
