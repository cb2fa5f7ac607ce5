import { useConnectionStatus } from "../connection/answer.ts";
import { OfflineBanner } from "../connection/OfflineBanner.tsx";
import { SignedOut } from "../connection/SignedOut.tsx";
import { Toaster } from "../ui/Toaster.tsx";
import { Desk } from "./Desk.tsx";
import { useProject } from "./project.ts";

export function App() {
  const isSignedOut = useConnectionStatus() === "signed-out";
  const isKnown = useProject((project) => project.id !== "");
  return (
    <>
      {/* The desk stays mounted while signed out, because it may hold edits that are still to be sent. */}
      <div inert={isSignedOut} className="flex h-full flex-col">
        <OfflineBanner />
        {isKnown && <Desk />}
      </div>
      {isSignedOut && <SignedOut />}
      <Toaster />
    </>
  );
}
