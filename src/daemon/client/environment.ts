/** Enough to find programs, open a browser and reach a model through a proxy. Windows spells these in any case. */
const KEPT = new RegExp(
  `^(${[
    "PATH|HOME|USER|LOGNAME|TMPDIR|TZ|LANG|LC_\\w+",
    "ONLYTHIS_(HOME|AGENT|IDLE_SECONDS)|CANVAS_PORT|PI_CODING_AGENT_DIR",
    "BROWSER|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_\\w+|DBUS_SESSION_BUS_ADDRESS|WSL_(DISTRO_NAME|INTEROP)",
    "SSH_(CONNECTION|TTY)",
    "(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE",
    "SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|USERPROFILE|USERNAME|APPDATA|LOCALAPPDATA|TEMP|TMP",
  ].join("|")})$`,
  "i",
);

/** An agent client passes its whole environment to its servers, API keys included. The daemon gets none of it (A6). */
export const minimalEnvironment = (environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(environment).filter(([name]) => KEPT.test(name)));
