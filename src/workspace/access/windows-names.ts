import { Refusal } from "../../model/errors.ts";

export const isDeviceName = (name: string): boolean => /^(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)/i.test(name);

/** Windows answers such a name with "no such file", writes a hidden stream of another file, or makes one that it cannot open. */
export function refuseWindowsName(name: string): void {
  const [sign] = /[<>:"|?*]|\p{Cc}/u.exec(name) ?? [];
  const fault =
    (sign && `holds ${/\p{Cc}/u.test(sign) ? "a control character" : `“${sign}”`}`) ||
    (/[. ]$/.test(name) && "ends in a dot or a space") ||
    (isDeviceName(name) && "is that of a device");
  if (fault) throw new Refusal("INVALID", `Windows forbids the name “${name}”: it ${fault}.`, "Choose another name.");
}
