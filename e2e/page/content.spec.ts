import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, test } from "../harness/index.ts";
import { editorOf, expectLoaded, openPage, PIXEL } from "./editor.ts";

// The app's content security policy is a second guard. These tests are of the first, so they run without it.
test.use({ bypassCSP: true, viewport: { width: 1440, height: 2400 } });

const RUN = "document.title='ran'";
const TAG = `<img src=x onerror="${RUN}">`;

const SCRIPT_EVERYWHERE = `---
title: ${TAG}
---
# ${TAG}

<script>${RUN}</script>

[link](javascript:${RUN}) ![${TAG}](x.png) [[${TAG}]] ![[${TAG}]] $${TAG}$ ==${TAG}== [^<b>]

![drawing](script.svg) $\\href{javascript:${RUN}}{formula}$

> [!${TAG}] ${TAG}

> [!note] ${TAG}

- [ ] ${TAG}

| ${TAG} |
| - |
| [cell](javascript:${RUN}) |

\`\`\`"><img/src=x>
${TAG}
\`\`\`

\`\`\`html
${TAG}
\`\`\`

\`\`\`mermaid
flowchart LR
  A["<img src=x onerror=alert(1)>"]
\`\`\`

\`\`\`mermaid
${TAG}
\`\`\`
`;

test("A5: no script runs in the editor, an embed, the outline and completion", async ({ desk, page }) => {
  desk.write("script.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.${RUN}"/>`);
  desk.write("embedded.md", SCRIPT_EVERYWHERE);
  await openPage(desk, page, `${SCRIPT_EVERYWHERE}\n![[embedded]]\n\n`);
  await page.getByRole("button", { name: "Outline" }).click();
  await expect(page.getByRole("navigation", { name: "Outline" })).toContainText(TAG);
  await expect(page.locator(".md-embed h1")).toHaveText("x is missing");
  await expect(page.locator(".md-embed")).toContainText(`<script>${RUN}</script>`);
  await expect(page.locator(".md-diagram img")).toHaveCount(2);
  await expect(page.locator(".md-error")).toHaveCount(2);
  await expectLoaded(page.getByRole("img", { name: "drawing" }).last());
  await editorOf(page).locator(".page-link", { hasText: "link" }).click();
  await expect(page.getByText("Links of this kind are not opened")).toBeVisible();
  await editorOf(page).press("ControlOrMeta+End");
  await page.keyboard.type("[[#");
  await expect(page.getByRole("option")).toHaveText(TAG);

  await expect(page.locator("#root").locator("script, [onerror], img[src=x], [href^=javascript]")).toHaveCount(0);
  expect(await page.title()).not.toBe("ran");
});

test("A5: nothing is fetched from a host until the person accepts it, and never by a diagram or a formula", async ({
  desk,
  page,
}) => {
  const requested: string[] = [];
  const server = createServer((request, response) => {
    requested.push(request.url ?? "");
    response.end(PIXEL);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  try {
    await openPage(
      desk,
      page,
      `# Remote

![far](http://${host}/image) <img src="http://${host}/html"> ![[http://${host}/embed]] $\\includegraphics{http://${host}/maths}$

<table background="http://${host}/table"><tr><td style="background: url(http://${host}/style)">cell</td></tr></table>
<link rel="stylesheet" href="http://${host}/link"><video poster="http://${host}/poster"></video>
<span data-embed="http://${host}/forged" class="forged" id="forged">span</span> <a ="><b class=forged>">odd</a>

\`\`\`mermaid
%%{init: {"themeCSS": "* { background: url(http://${host}/css) }"}}%%
flowchart LR
  A@{ img: "http://${host}/shape", w: 60, h: 60 } --> B["<img src='http://${host}/label'>"]
\`\`\`
`,
    );
    await expectLoaded(page.locator(".md-diagram img"));
    await expect(page.locator(".katex")).toBeVisible();
    await expect(page.getByRole("cell", { name: "cell" })).toBeVisible();
    await expect(page.locator(".forged, #forged")).toHaveCount(0);
    expect(requested).toEqual([]);
    await page.getByRole("button", { name: `far Load from ${host}` }).click();
    await expect(page.getByRole("img", { name: "far" })).toHaveJSProperty("width", 1);
    await expect.poll(() => requested.toSorted()).toEqual(["/html", "/image"]);
  } finally {
    server.close().closeAllConnections();
  }
});

test("pages that embed each other stop at a link", async ({ desk, page }) => {
  desk.write("other.md", "other text ![[plan]] ![[other]]");
  await openPage(desk, page, "# Plan\n\n![[other]] ![[plan]]\n");
  await expect(page.locator(".md-embed")).toContainText("other text plan other");
});
