import { useState } from "react";
import type { TrustState } from "../../../model/wire/drawer.ts";
import { transport } from "../../transport.ts";
import { Button } from "../../ui/Button.tsx";
import { showFailure } from "../../ui/toast.ts";
import { TrustDialog } from "./TrustDialog.tsx";

export function ReviewButton() {
  const [shown, setShown] = useState<TrustState>();
  return (
    <>
      <Button size="sm" onClick={() => transport.request("trust.get", {}).then(setShown, showFailure)}>
        Review
      </Button>
      {shown && <TrustDialog trust={shown} onClose={() => setShown(undefined)} />}
    </>
  );
}
