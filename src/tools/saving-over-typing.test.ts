import { execSync } from "node:child_process";
import { expect, test } from "vitest";
import { openTestDesk } from "./testing/desk.ts";

const OLD = "# Plan\n\nFirst.\n\nLast.\n";
const TYPED = " Say more here.";
const REWRITTEN = OLD.replace("First.", "First. It has three parts.");

function openPlan(text = OLD) {
  const desk = openTestDesk({ "plan.md": text });
  const env = { PATH: process.env.PATH, HOME: desk.folder };
  const dropped = () => desk.workspace.documents.conflicts.list("plan.md").map(({ mine }) => mine);
  return {
    desk,
    dropped,
    type: () => desk.type("plan.md", "First.", `First.${TYPED}`),
    git(...commands: string[]) {
      for (const command of commands) {
        execSync(`git -c user.name=test -c user.email=test@example.com ${command}`, {
          cwd: desk.projectRoot,
          env,
          stdio: "ignore",
        });
        dropped();
      }
    },
  };
}

test.each([
  ["LF", OLD, "false"],
  ["CRLF, which git stores as LF", OLD.replaceAll("\n", "\r\n"), "true"],
])("W5: a stash or a checkout is no conflict, since git has the typing (%s)", (_, text, converts) => {
  const { desk, git, type, dropped } = openPlan(text);
  git("init -qb main", `config core.autocrlf ${converts}`, "add .", "commit -m one");
  type();
  git("stash");
  expect([desk.read("plan.md"), dropped()]).toEqual([text, []]);
  git("stash pop", "switch -c other");
  type();
  git("commit -am two", "switch main");
  expect([desk.read("plan.md"), dropped()]).toEqual([text, []]);
});

test("W5: typing that git never had, or that another program drops after a commit, is still a conflict", () => {
  for (const isCommitted of [false, true]) {
    const { desk, git, type, dropped } = openPlan();
    git("init -qb main", "add .", "commit -m one");
    type();
    git(isCommitted ? "commit -am two" : "restore .");
    if (isCommitted) desk.write("plan.md", OLD.replace("Last", "Final"));
    expect(dropped()).toEqual([TYPED]);
  }
});

const EDIT = ["Edit", { file_path: "plan.md", old_string: TYPED, new_string: " It has three parts." }];
const WRITE = ["Write", { file_path: "plan.md", content: REWRITTEN }];
const patch = (...lines) => ["apply_patch", { command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") }];
const UPDATE = patch("*** Update File: plan.md", "@@", `-First.${TYPED}`, "+First. It has three parts.");
const ADD = patch(
  "*** Add File: plan.md",
  ...REWRITTEN.trimEnd()
    .split("\n")
    .map((line) => `+${line}`),
);

test.each([
  ["Edit", "never", 0, EDIT],
  ["patch", "never", 0, UPDATE],
  ["Write", "after the typing", 0, WRITE],
  ["Write", "before the typing", 1, WRITE],
  ["Write", "never", 1, WRITE],
  ["new file", "before the typing", 1, ADD],
])("W5: an agent's own %s over typing, having read the page %s, leaves %i conflicts", async (_, when, count, call) => {
  const { desk, type, dropped } = openPlan();
  const { use } = desk.client("one");
  if (when === "before the typing") await use("Read", { file_path: "plan.md" });
  type();
  if (when === "after the typing") await use("Read", { file_path: "plan.md" });
  await use(...call, () => desk.write("plan.md", REWRITTEN));
  expect(dropped()).toHaveLength(count);
});

test("undoing typing in History is no conflict, and undoing an older copy ends its conflict", () => {
  const { desk, type, dropped } = openPlan();
  desk.undo(type());
  expect([desk.read("plan.md"), dropped()]).toEqual([OLD, []]);
  type();
  desk.write("plan.md", OLD.replace("Last", "Final"));
  expect(dropped()).toEqual([TYPED]);
  desk.undo(desk.workspace.log.receipts.lastId());
  expect([desk.read("plan.md").includes(TYPED), dropped()]).toEqual([true, []]);
});

test("W5: typing that follows many saves of another program is a conflict when an older copy drops it", () => {
  const { desk, type, dropped } = openPlan();
  for (const line of ["One.", "Two.", "Three."]) {
    desk.write("plan.md", `${desk.read("plan.md")}${line}\n`);
    expect(dropped()).toEqual([]);
  }
  const older = desk.read("plan.md");
  type();
  desk.write("plan.md", `${older}Four.\n`);
  expect(dropped()).toEqual([expect.stringContaining(TYPED)]);
});
