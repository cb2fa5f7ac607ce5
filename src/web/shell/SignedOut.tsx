import { KeyRound } from "lucide-react";
import { Code } from "../ui/Banner.tsx";

/** It cannot name this copy's file, which the daemon tells only to those who are signed in. */
export default function SignedOut() {
  return (
    <main className="fixed inset-0 z-80 grid place-items-center bg-panel p-6">
      <div className="floating w-full max-w-sm p-6">
        <KeyRound size={20} className="text-faint" />
        <h1 className="mt-3 font-semibold text-base">This browser is not signed in</h1>
        <p className="mt-1 text-muted">A sign-in link works once, for five minutes. To get a new one, either:</p>
        <ul className="mt-3 list-disc space-y-1.5 pl-4 marker:text-faint">
          <li>
            ask your agent to “open the board”, which calls <Code>canvas_open</Code>, or
          </li>
          <li>
            run <Code>onlythis</Code> in the project's folder (in a clone, <Code>{"npm start -- <folder>"}</Code>), and
            open the link that it prints.
          </li>
        </ul>
        <p className="mt-3 text-faint">This tab then carries on by itself.</p>
      </div>
    </main>
  );
}
