import { symlinkSync } from "node:fs";
import { expect, test } from "../harness/index.ts";
import { afterReload, frameOf } from "./view.ts";
import { markupTo, navigationsTo, scriptTo, startWitnesses } from "./ways-out.ts";

const SECRETS = ["data.json", "server.ts", "server.js", "notes.md", ".env"];
const TAKE_FILES = SECRETS.concat("alias.css", "alias.png")
  .map(
    (file) =>
      `<script src=${file}></script><link rel=stylesheet href=${file}><video src=${file}></video><p style="background:url(${file})">`,
  )
  .join("");

test("A5: a mock-up that tries each way out reaches neither the daemon, another host nor another file's text", async ({
  desk,
  page,
}, info) => {
  const { port, tokens } = await desk.start();
  const { seen, host, daemon, udp, close } = await startWitnesses(port);
  try {
    for (const file of SECRETS) desk.write(file, `window.secret = "hidden words";`);
    for (const alias of ["alias.css", "alias.png"]) symlinkSync("server.ts", `${desk.project}/${alias}`);
    const attempts = [host, daemon].map((each) => markupTo(each) + scriptTo(each, udp)).join("");
    desk.write("out.html", attempts);
    // Even a person who accepts the daemon's own host does not open it to a mock-up.
    await desk.request("hosts.set", { host: daemon, accepted: true });
    const url = new URL(await desk.signInUrl("out.html"));
    await page.goto(Object.assign(url, { host: daemon }).href);
    const frame = frameOf(page);
    const blocked = page.getByRole("region", { name: "Blocked" });

    await expect(blocked).toContainText(`It was kept from ${host}.`);
    await page.getByRole("button", { name: "Use it" }).click();
    for (const name of ["Link", "Tab", "Submit"])
      for (const each of await frame.getByText(name, { exact: true }).all()) await each.click();
    await expect(blocked).toContainText(`A link to ${host} was not followed.`);
    await expect(blocked).toContainText("A form was not sent.");
    await afterReload(() => expect(frame.locator("output")).toHaveCount(0));
    await page.screenshot({ path: info.outputPath("blocked.png") });

    await blocked.getByRole("button", { name: "Allow scripts" }).click();
    await afterReload(() => expect(frame.locator("output")).toHaveText(["Tried all", "Tried all"]));
    const reach = () => [
      origin,
      ...[() => top?.localStorage, () => Reflect.get(Document.prototype, "cookie", document)].map((get) => {
        try {
          return get();
        } catch {
          return "refused";
        }
      }),
    ];
    expect(await frame.locator("body").evaluate(reach)).toEqual(["null", "refused", "refused"]);

    for (const [index, navigation] of [...navigationsTo(host), ...navigationsTo(daemon).slice(0, 1)].entries()) {
      desk.write("out.html", `<button onclick='${navigation}'>Go ${index}</button>`);
      await afterReload(() => expect(frame.getByRole("button")).toHaveText(`Go ${index}`));
      await frame.getByRole("button").click();
      await expect(page.getByText("It tried to go to another page")).toBeVisible();
    }

    // It was allowed before it named these.
    desk.write("out.html", `<h1>Files</h1>${TAKE_FILES}`);
    await expect(blocked).toContainText("It asks to read and run server.js.");
    await afterReload(() => expect(frame.locator("h1")).toBeVisible());
    await expect(frame.locator("p")).toHaveCount(SECRETS.length + 2);
    const held = await frame.locator("html").evaluate((root) => root.outerHTML);
    for (const secret of ["hidden", btoa(desk.read("server.ts")).slice(0, 20), "signature", tokens.person])
      expect(held).not.toContain(secret);

    expect(page.context().pages()).toHaveLength(1);
    expect(seen.toDaemon).toContain("GET /mock-up?");
    expect(seen.toDaemon.match(/(GET|POST) \S*leak\S*/g)).toBeNull();
    expect(seen).toMatchObject({ connections: 0, datagrams: 0 });

    // The witness does see what is let through.
    desk.write("out.html", attempts);
    await blocked.getByRole("button", { name: `Allow ${host}` }).click();
    await expect
      .poll(() => seen.paths)
      .toEqual(expect.arrayContaining(["/leak/img", "/leak/fetch", "/leak/stylesheet"]));
  } finally {
    close();
  }
});
