import { LIMITS } from "../../model/limits.ts";
import { useAnswer } from "../connection/answer.ts";
import LightRagSettings from "../search/LightRagSettings.tsx";
import { useProject } from "../shell/project.ts";
import { chooseTheme, type ThemeChoice, useThemeChoice } from "../shell/theme.ts";
import { transport } from "../transport.ts";
import { ConfirmButton } from "../ui/ConfirmButton.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Select } from "../ui/Select.tsx";
import { showFailure } from "../ui/toast.ts";
import { count, printBytes } from "../ui/wording.ts";
import { HostSettings } from "./HostSettings.tsx";
import { RootSettings } from "./RootSettings.tsx";
import { Section } from "./Section.tsx";

export default function SettingsDialog({ onClose }: { onClose(): void }) {
  const version = useProject((project) => project.version);
  return (
    <Dialog wide title="Settings" description={`onlythis ${version}`} onClose={onClose}>
      <div className="divide-y">
        <ThemeSettings />
        <RootSettings />
        <HostSettings />
        <HistorySettings />
        <Section title="LightRAG">
          <LightRagSettings />
        </Section>
      </div>
    </Dialog>
  );
}

function ThemeSettings() {
  const choice = useThemeChoice();
  return (
    <Section
      title="Theme"
      control={
        <Select aria-label="Theme" value={choice} onChange={(event) => chooseTheme(event.target.value as ThemeChoice)}>
          <option value="system">As the system</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </Select>
      }
    />
  );
}

function HistorySettings() {
  const { value: usage, failure } = useAnswer("history.usage", {}, ["history.cleared"]);
  const size =
    usage && `${count(usage.receipts, "receipt")}, using ${printBytes(usage.bytes)} of ${printBytes(usage.capBytes)}.`;
  return (
    <Section
      title="History"
      about={
        failure?.message ??
        `${size ?? ""} Changes are kept for ${LIMITS.changeDays} days, and what agents were served for ${LIMITS.servedDays}.`
      }
      control={
        <ConfirmButton
          label="Clear the history"
          question="Clear the history for good?"
          consequence="Your documents stay as they are, but no earlier change can be undone afterwards."
          onConfirm={() => transport.request("history.clear", {}).catch(showFailure)}
        />
      }
    />
  );
}
